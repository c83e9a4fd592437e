// Ends every submission by counting it. Metal can report failed work as complete, so the host
// checks this count with everything that it reads back.

@group(0) @binding(1) var<storage, read_write> submissions: u32;

@compute @workgroup_size(1)
fn main() {
    submissions += 1u;
}
