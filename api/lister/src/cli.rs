//! Commands, arguments, flags and their values, as the program's own help gives them.

use anyhow::Result;

use crate::{Lines, run};

/// Lists `command`, such as "pairsieve filter", and every command under it.
pub fn list(program: &str, command: &str) -> Result<Lines> {
    let help = run(program, &(command.replacen("pairsieve", "", 1) + " -h"))?;
    let mut lines = Lines::from([command.to_owned()]);
    for (name, _) in entries(&help, "Commands:") {
        if name != "help" {
            lines.extend(list(program, &format!("{command} {name}"))?);
        }
    }
    for (position, (name, about)) in (1..).zip(entries(&help, "Arguments:")) {
        let argument = format!("{command} argument {position} {name}");
        lines.extend(with_values(argument, &about));
    }
    for (names, about) in entries(&help, "Options:") {
        for name in names.split(", ") {
            lines.extend(with_values(format!("{command} {name}"), &about));
        }
    }
    Ok(lines)
}

/// The names under `heading`, each with its description.
fn entries<'a>(help: &'a str, heading: &str) -> Vec<(&'a str, String)> {
    const DESCRIPTION_INDENT: &str = "          ";
    let section = help.lines().skip_while(|line| *line != heading).skip(1);
    let mut entries: Vec<(&str, String)> = Vec::new();
    for line in section.take_while(|line| !line.is_empty()) {
        match entries.last_mut() {
            Some((_, about)) if line.starts_with(DESCRIPTION_INDENT) => *about += line,
            _ => {
                let (name, about) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
                entries.push((name, about.to_owned()));
            }
        }
    }
    entries
}

/// `item`, and a line for each value that it takes, where `about` lists them.
fn with_values(item: String, about: &str) -> Vec<String> {
    let note = |label| Some(about.split_once(label)?.1.split_once(']')?.0);
    let values = note("[possible values: ").into_iter();
    let mut lines = Vec::new();
    for value in values.flat_map(|values| values.split(", ")) {
        lines.push(format!("{item} = {value}"));
        if note("[default: ") == Some(value) {
            lines.push(format!("{item} = {value}, the default"));
        }
    }
    lines.push(item);
    lines
}
