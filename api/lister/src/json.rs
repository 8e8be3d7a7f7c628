//! The fields of each JSON result, with their types.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{Lines, run};

/// Runs that between them fill in every field.
const RUNS: [&str; 7] = [
    "info --json",
    "find api/lister/trace/filters.csv --points api/lister/points.txt --cutoff 1 --json /dev/stdout",
    "layers cli/tests/samples/layers-v1.toml --format json",
    "layers cli/tests/samples/layers-v1.toml --format json --engine matter",
    "bench --quick --trace api/lister/trace --only ^trace/trace/(pairs|engine/matter)$ --json /dev/stdout",
    "bench --quick --only ^track/pile/5000/1$ --json /dev/stdout",
    "bench --quick --threads 1 --only ^score/ --json /dev/stdout",
];

/// Fields whose values are names that readers match on.
const ENUMERATED: [&str; 2] = [".format", ".role"];

pub fn list(program: &str) -> Result<Lines> {
    let mut lines = Lines::new();
    for arguments in RUNS {
        let output = run(program, arguments)?;
        // `bench` prints its table first.
        let start = output.find('{').context("no JSON was printed")?;
        let command = arguments.split(' ').next().unwrap_or_default();
        let result = serde_json::from_str(&output[start..])?;
        add_fields(&format!("{command} $"), &result, &mut lines);
    }
    Ok(lines)
}

fn add_fields(path: &str, value: &Value, lines: &mut Lines) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            for item in items {
                add_fields(&format!("{path}[]"), item, lines);
            }
            "array"
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                add_fields(&format!("{path}.{name}"), field, lines);
            }
            "object"
        }
    };
    lines.insert(format!("{path}: {kind}"));
    if ENUMERATED.iter().any(|name| path.ends_with(name)) {
        lines.insert(format!("{path} = {value}"));
    }
}
