// What a rule's circuit reads of each of three rows: some cells, their west and east neighbours, and
// the low bit and the high bit of the sum of those three. Each kernel defines `TrioBits` as the word
// or the vector that it steps at once.
struct Trio {
    west: TrioBits,
    centre: TrioBits,
    east: TrioBits,
    ones: TrioBits,
    twos: TrioBits,
}
