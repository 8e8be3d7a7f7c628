//! `pairsieve info`.

use std::process::ExitCode;

use pairsieve::{Backend, Engine};

use crate::output;

/// Show the backends that this machine can run, and the one that is selected
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pairsieve info --json")]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (version, arch) = (env!("CARGO_PKG_VERSION"), std::env::consts::ARCH);
    let backends: Vec<_> = Backend::available().map(Backend::name).collect();
    let selected = Backend::selected().name();
    let threads = super::args::cores();
    let engines: Vec<_> = Engine::ALL.iter().map(|engine| engine.name()).collect();
    if args.json {
        let info = serde_json::json!({
            "version": version,
            "arch": arch,
            "backends": backends,
            "selected": selected,
            "threads": threads,
            "engines": engines,
        });
        output::print(format_args!("{info}\n"))?;
    } else {
        let (backends, engines) = (backends.join(", "), engines.join(", "));
        output::print(format_args!(
            "pairsieve {version} on {arch}\n\
             backends: {backends}\n\
             selected: {selected}\n\
             threads:  {threads}\n\
             engines:  {engines}\n"
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}
