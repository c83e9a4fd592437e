// The shapes that the kernel can recognise. The host fills this hash table, and keeps it at most half
// full.

struct Entry {
    shape: Shape,
    // The left, top, right and bottom of the area round a ship that must stay empty.
    airspace: vec4<i32>,
    displacement: vec2<i32>,
    period: i32,
    // 0 in an empty slot, SHIP for a ship, or else 1 plus the index of the object's counter.
    role: u32,
}

@group(0) @binding(2) var<storage> dictionary: array<Entry>;

fn first_slot(shape: ptr<function, Shape>) -> u32 {
    var hash = 0u;
    for (var i = 0u; i < 8u; i++) {
        hash = (((hash << 5u) | (hash >> 27u)) ^ (*shape)[i]) * 0x9e3779b9u;
    }
    return (hash >> 16u) % DICTIONARY_SLOTS;
}

// The slot that has `shape`, or else an empty one.
fn slot_of(shape: ptr<function, Shape>) -> u32 {
    var slot = first_slot(shape);
    while dictionary[slot].role != 0u {
        var differences = 0u;
        for (var i = 0u; i < 8u; i++) {
            differences |= dictionary[slot].shape[i] ^ (*shape)[i];
        }
        if differences == 0u {
            break;
        }
        slot = (slot + 1u) % DICTIONARY_SLOTS;
    }
    return slot;
}
