//! The `pairsieve` program.

#[global_allocator]
static ALLOCATOR: pairsieve_cli::Allocator = pairsieve_cli::Allocator;

fn main() -> std::process::ExitCode {
    pairsieve_cli::main()
}
