//! The `pairsieve` program.

fn main() -> std::process::ExitCode {
    pairsieve_cli::main()
}
