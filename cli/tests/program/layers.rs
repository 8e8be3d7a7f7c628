//! `pairsieve layers`, and the file that it reads.

use std::process::Command;

use crate::{Folder, Run};
use serde_json::{Value, json};

const SAMPLE: &str = include_str!("../samples/layers-v1.toml");
const AWKWARD: &str = include_str!("../samples/awkward-layers.toml");
const SAMPLE_CSV: &str =
    "name,category,mask\nterrain,0x1,0xe\ntank,0x2,0xb\nbrick,0x4,0x1\nbullet,0x8,0x3\n";

fn run(file: impl AsRef<[u8]>, options: &str) -> Run {
    Folder::new()
        .with("layers.toml", file)
        .run(&format!("layers layers.toml {options}"))
}

#[track_caller]
fn printed(file: impl AsRef<[u8]>, options: &str) -> String {
    let run = run(file, options);
    assert_eq!(run.status, Some(0), "{run:#?}");
    run.stdout
}

/// Layers that hit only themselves, so that no two can share a bit.
fn loners(count: usize) -> String {
    let lines = (0..count).map(|layer| format!("l{layer} = [\"l{layer}\"]\n"));
    format!("[layers]\n{}", lines.collect::<String>())
}

#[test]
fn the_stored_sample_keeps_its_order() {
    assert_eq!(printed(SAMPLE, "--format csv"), SAMPLE_CSV);
}

#[test]
fn the_table_has_the_matrix_hex_and_decimal() {
    let expected = "\
Rule: box2d2: masks AND, signed groups
Bits: 4 of 16

#  layer    category  decimal  mask  decimal  | 0 1 2 3
0  terrain  0x1       1        0xe   14       | . x x x
1  tank     0x2       2        0xb   11       | x x . x
2  brick    0x4       4        0x1   1        | x . . .
3  bullet   0x8       8        0x3   3        | x x . .

An x marks two layers that collide.
";
    assert_eq!(printed(SAMPLE, "--engine box2d2"), expected);
}

#[test]
fn decimals_are_signed_where_the_engine_is() {
    assert!(printed(loners(32), "--engine mujoco").contains("0x80000000  -2147483648"));
    assert!(printed(loners(32), "--engine godot").contains("0x80000000  2147483648"));
}

#[test]
fn json_is_exact_at_64_bits() {
    let json: Value = serde_json::from_str(&printed(loners(64), "--format json")).unwrap();
    let (top, hex) = (1_u64 << 63, "0x8000000000000000");
    let expected = json!({
        "name": "l63", "category": top, "mask": top, "category_hex": hex, "mask_hex": hex, "collides_with": ["l63"],
    });
    assert_eq!(
        (&json["version"], &json["layers"][63]),
        (&json!(1), &expected)
    );
}

#[test]
fn javascript_has_bigints_only_past_32_bits() {
    assert!(
        printed(loners(32), "--format js").contains("export const LAYER_L31_MASK = 0x80000000;")
    );
    assert!(printed(loners(33), "--format js").contains("export const LAYER_L0_MASK = 0x1n;"));
}

#[test]
fn rust_constants_compile_whatever_the_names() {
    let fillers = loners(14).replace("[layers]", "");
    for (engine, last) in [
        ("mujoco", "i32::MIN"),
        ("rapier", "1_u32 << 31"),
        ("box2d3", "1_u64 << 31"),
    ] {
        let constants = printed(
            format!("{AWKWARD}{fillers}"),
            &format!("--format rust --engine {engine}"),
        );
        let assertion =
            format!("const _: () = assert!(LAYER_FN_MASK == 7 && LAYER_L13_CATEGORY == {last});");
        let folder = Folder::new().with("layers.rs", constants + &assertion);
        let rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
            .args([
                "--edition=2024",
                "--crate-type=lib",
                "--emit=metadata",
                "-Dwarnings",
                "--out-dir",
            ])
            .args([folder.path(""), folder.path("layers.rs")])
            .output()
            .unwrap();
        assert!(
            rustc.status.success(),
            "{}",
            String::from_utf8_lossy(&rustc.stderr)
        );
    }
}

#[test]
fn names_stay_text() {
    for format in ["table", "csv", "json", "rust", "c", "js"] {
        let text = printed(AWKWARD, &format!("--format {format}"));
        let steers = |character: char| {
            character != '\n' && character.is_control() || "\u{2028}\u{202e}".contains(character)
        };
        assert!(!text.contains(steers), "{text:?}");
    }
    let csv = printed(AWKWARD, "--format csv");
    assert!(
        csv.lines().count() == 19 && csv.contains("\n\"'=1+1,\"\"quoted\"\"\",0x8000,"),
        "{csv}"
    );
    let json: Value = serde_json::from_str(&printed(AWKWARD, "--format json")).unwrap();
    assert_eq!(json["layers"][13]["name"], "two\nlines\u{2028}");
}

#[test]
fn files_from_windows_read_the_same() {
    let marked = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for file in [marked.into_bytes(), little, big] {
        assert_eq!(printed(file, "--format csv"), SAMPLE_CSV);
    }
    assert!(printed(b"[layers]\n\"t\xfcr\" = []", "--format csv").contains("t�FCr,0x1,0x0"));
}

#[test]
fn a_bad_file_is_told_its_line_and_cause() {
    for (file, message) in [
        (
            "[layers]\ntank = [\n  \"tnak\",\n]",
            r#"line 3: `"tnak",`: layer "tank" lists the unknown layer "tnak"; did you mean "tank"?"#,
        ),
        (
            "[layers]\ntank = []\ntank = []",
            "line 3: `tank = []`: duplicate key",
        ),
        (
            "[layers]\ntank = [tank]",
            "line 2: `tank = [tank]`: invalid",
        ),
        ("[layers]\ntank = [“tank”]", "straight quotes"),
        (
            "[layers]\ntank = 'tank'",
            "line 2: `tank = 'tank'`: invalid type: string",
        ),
        ("[layers]\ntank = [36]", "integer `36`, expected a string"),
        ("[layers]\nred.tank = []", "a name with a dot"),
        ("tank = []", "line 1: `tank = []`: unknown field `tank`"),
        (
            "version = 2\n[layers]\ntank = []",
            "line 1: `version = 2`: this pairsieve reads only `version = 1`",
        ),
        ("", "no layers"),
        (
            &format!("[layers]\ntank = {}", "[".repeat(100_000)),
            "line 2: `tank = [[[",
        ),
        (&loners(4097), "4097 layers are more than the limit of 4096"),
    ] {
        run(file, "").fails(&["layers.toml: ", message]);
    }
}

#[test]
fn matrix_to_masks_says_how_many_bits_it_would_take() {
    run(loners(20), "--engine box2d2").fails(&["would take 20 bits", "only 16"]);
    run(SAMPLE, "--engine newton").fails(&["no category or mask"]);
}

#[test]
fn the_csv_is_a_filters_file_that_gives_the_matrix() {
    let csv = printed("[layers]\na = [\"b\"]\nb = []\nc = []", "--format csv");
    let folder = Folder::new().with("filters.csv", csv);
    for (a, b) in ["a", "b", "c"]
        .into_iter()
        .flat_map(|a| ["a", "b", "c"].map(|b| (a, b)))
    {
        let report = folder.run(&format!("explain filters.csv {a} {b}")).stdout;
        let collide = matches!((a, b), ("a", "b") | ("b", "a"));
        assert!(report.starts_with(if collide { "keep\n" } else { "drop\n" }));
    }
}

#[test]
fn one_way_masks_are_never_read_under_the_default_rule() {
    for (engine, bits) in [("mujoco", 32), ("ode", 64), ("pybullet", 32)] {
        // A couple takes two bits with mutual masks, and one with one-way masks.
        let couples = (0..bits).map(|k| format!("a{k} = [\"b{k}\"]\nb{k} = []\n"));
        let layers = format!("[layers]\n{}", String::from_iter(couples));
        let pairs = (0..2 * bits).flat_map(|b| (0..b).map(move |a| format!("{a},{b}\n")));
        let pairs = String::from_iter(pairs);
        let kept = String::from_iter((0..bits).map(|k| format!("{},{}\n", 2 * k, 2 * k + 1)));
        let engine = format!("--engine {engine}");
        let written = run(&layers, &format!("--format csv {engine}"));
        let folder = Folder::new()
            .with("filters.csv", &written.says(&["one-way", &engine]).stdout)
            .with("pairs", &pairs);
        let filter = |options| folder.run(&format!("filter filters.csv pairs {options}"));
        filter("").fails(&[&engine, "the verdicts differ"]);
        filter(&engine).prints(&kept).has_no_warning();
        assert_eq!(
            printed(SAMPLE, &format!("--format csv {engine}")),
            SAMPLE_CSV
        );
    }
}
