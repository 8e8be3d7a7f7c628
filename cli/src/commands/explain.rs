//! `pairsieve explain`.

use std::process::ExitCode;

use super::args::{ExcludeArg, SceneArgs};
use crate::output;

/// Say whether two shapes collide, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pairsieve explain filters.csv ship wall --engine box2d2")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The first shape: its index, counting from 0, its name, or the name of its body
    #[arg(allow_negative_numbers = true)]
    a: String,
    /// The second shape
    #[arg(allow_negative_numbers = true)]
    b: String,
    #[command(flatten)]
    exclude: ExcludeArg,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    output::refuse_stdout(&args.scene.paths(args.exclude.path()))?;
    let scene = args.scene.load(args.exclude.counting_from(0))?;
    let (a, b) = (scene.shape_named(&args.a)?, scene.shape_named(&args.b)?);
    let explanation = pairsieve::explain(&scene.table, a, b, scene.report_names())?;
    output::print(format_args!("{explanation}\n"))?;
    for remark in [a, b]
        .iter()
        .take(if a == b { 1 } else { 2 })
        .filter_map(|&shape| scene.ignored_filter(shape))
    {
        output::print(format_args!("note: {remark}\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}
