// The row sums, for GPUs with an instruction for any gate of three inputs. Each sum bit is one such
// instruction, provided that it shares no term with another. Even the order of the operands
// matters: `src/rule/circuit/spelling.rs` has the conditions, and spells every rule to meet them.

fn summed(west: Pair, centre: Pair, east: Pair) -> Trio {
    let ones = centre ^ (west ^ east);
    let twos = (centre | (west & east)) & (west | east);
    return Trio(west, centre, east, ones, twos);
}
