//! Writes out the loops of a shader that are marked `// unroll`. WGSL has no attribute for that.
//!
//! An array stays in registers only if all its indices are constants. NVIDIA's compiler unrolls a
//! large loop only after it has put the array on the stack, and SwiftShader unrolls no loop.

/// Returns `source` with one block for each turn of each marked loop. Such a loop is not inside
/// another, has no `break` or `continue`, and begins with a line like this one, whose bound is
/// among `bounds`:
///
/// ```text
/// for (var i = 0u; i < ROWS; i++) { // unroll
/// ```
pub fn unrolled(source: &str, bounds: &[(&str, u32)]) -> String {
    let (mut lines, mut result) = (source.split_inclusive('\n'), String::new());
    while let Some(line) = lines.next() {
        let Some((indent, header)) = line.split_once("for (var ").filter(|_| is_marked(line))
        else {
            result += line;
            continue;
        };
        let (counter, _) = header.split_once(' ').expect("the loop has a counter");
        let has_bound =
            |bound| header.starts_with(&format!("{counter} = 0u; {counter} < {bound};"));
        let (_, turns) =
            bounds.iter().find(|(name, _)| has_bound(name)).expect("the bound is known");
        let is_end = |line: &str| line.trim_end().strip_prefix(indent) == Some("}");
        let body = String::from_iter(lines.by_ref().take_while(|line| !is_end(line)));
        for turn in 0..*turns {
            result +=
                &format!("{indent}{{\n{indent}    let {counter} = {turn}u;\n{body}{indent}}}\n");
        }
    }
    result
}

fn is_marked(line: &str) -> bool {
    line.trim_end().ends_with("{ // unroll")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_marked_loops_are_written_out() {
        let plain = "for (var j = 0u; j < N; j++) {\n}\n";
        let body = "    if i > 0u {\n        f(i);\n    }\n";
        let source = format!("for (var i = 0u; i < N; i++) {{ // unroll\n{body}}}\n{plain}");
        assert_eq!(
            unrolled(&source, &[("NN", 5), ("N", 2)]),
            format!("{{\n    let i = 0u;\n{body}}}\n{{\n    let i = 1u;\n{body}}}\n{plain}")
        );
    }
}
