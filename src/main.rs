//! The `lifescope` program.

fn main() -> std::process::ExitCode {
    lifescope::cli::main()
}
