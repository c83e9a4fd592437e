// Runs at the end of every submission, and adds one to a counter. Metal can report failed work as
// complete, so whenever the host reads anything back, it also checks this counter against its own
// count.

@group(0) @binding(1) var<storage, read_write> submissions: u32;

@compute @workgroup_size(1)
fn main() {
    submissions += 1u;
}
