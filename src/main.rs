//! The `gpulife` program.

fn main() -> std::process::ExitCode {
    gpulife::internal::main()
}
