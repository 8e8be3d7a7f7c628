//! Filters files that name layers.

use crate::{Folder, Run, filter};

const LAYERS: &str = "[layers]\nterrain = ['tank', 'brick']\ntank = ['tank']\nbrick = []\n";

fn filter_by(layers: &str, filters: &str, pairs: &str, options: &str) -> Run {
    let folder = Folder::new()
        .with("layers.toml", layers)
        .with("filters", filters)
        .with("pairs", pairs);
    folder.run(&format!(
        "filter filters pairs --layers layers.toml --verify {options}"
    ))
}

#[test]
fn layers_decide_alike_under_and_and_or() {
    for engine in ["box2d2", "mujoco"] {
        let (filters, pairs) = (
            "layer\nterrain\ntank\nbrick\n",
            "0,0\n0,1\n2,0\n1,1\n1,2\n2,2\n",
        );
        let run = filter_by(
            LAYERS,
            filters,
            pairs,
            &format!("--engine {engine} --breakdown"),
        );
        run.prints("0,1\n2,0\n1,1\n")
            .says(&["layer `brick` against layer `brick`", ": masks "])
            .has_no_warning();
    }
}

#[test]
fn groups_and_plain_masks_mix_with_layers() {
    let filters = "layer,category,mask,group\ntank,,,-1\ntank,,,-1\ntank,2,3,\n,1,2,\n";
    filter_by(LAYERS, filters, "0,1\n0,2\n0,3\n", "").prints("0,2\n0,3\n");
    filter_by(LAYERS, "category,mask\n2,4\n4,2\n", "0,1\n", "").prints("0,1\n");
}

#[test]
fn the_matrix_takes_over_where_bits_run_out() {
    let layers: String = (0..40).map(|n| format!("l{n} = ['l{n}']\n")).collect();
    let layers = format!("[layers]\n{layers}");
    let run = filter_by(
        &layers,
        "layer\nl0\nl39\nl39\n",
        "0,1\n1,2\n",
        "--engine box2d2 --breakdown",
    );
    run.prints("1,2\n")
        .says(&["box2d2: layer matrix", "warning", "layer `l39`"]);
    filter_by(&layers, "layer,mask\nl0,\n,1\n", "", "--engine box2d2")
        .fails(&["line 3", "needs a layer"]);
}

#[test]
fn an_unclear_layer_is_refused() {
    filter_by(LAYERS, "layer\ntank\ntnak\n", "", "").fails(&[
        "filters: line 3",
        "tnak",
        "did you mean",
        "tank",
    ]);
    filter_by(LAYERS, "layer,mask\ntank,1\n", "", "").fails(&["line 2", "not both"]);
    filter_by(LAYERS, "name,layer\na,tank\nb,\n", "", "").fails(&["line 3", "no layer"]);
    filter_by(LAYERS, "layer\ntank\n", "", "--engine newton").fails(&["newton"]);
}

#[test]
fn a_layer_is_never_ignored_in_silence() {
    filter("layer\ntank\n", "", "").fails(&["line 2", "needs --layers FILE"]);
    filter("layer,category,mask\ntank,1,1\n", "0,0", "")
        .prints("0,0\n")
        .says(&["warning", "--layers FILE"]);
}

#[test]
fn a_layer_called_like_fields_is_no_header() {
    let layers = "[layers]\ntank = ['static body']\n'static body' = []\n";
    filter_by(layers, "layer\ntank\nstatic body\n", "0,1\n1,1\n", "").prints("0,1\n");
}

#[test]
fn a_name_in_quotes_keeps_its_spaces() {
    let layers = "[layers]\na = ['a']\n'a ' = []\n";
    for filters in [
        "layer\n a \n\"a \"\n",
        r#"[{"layer": "a"}, {"layer": "a "}]"#,
    ] {
        filter_by(layers, filters, "0,0\n0,1\n1,1\n", "").prints("0,0\n");
    }
}

#[test]
fn printed_layers_are_read_back() {
    let many: String = (0..60)
        .map(|n| format!("l{n} = ['l{}']\n", (n + 54) % 60))
        .collect();
    let folder = Folder::new().with("layers.toml", format!("[layers]\n{many}"));
    for format in ["json", "csv"] {
        let printed = folder
            .run(&format!("layers layers.toml --format {format}"))
            .stdout;
        filter(&printed, "2,56\n2,57\n", "")
            .prints("2,56\n")
            .has_no_warning();
        if format == "json" {
            filter_by(&printed, "layer\nl2\nl56\nl57\n", "0,1\n0,2\n", "").prints("0,1\n");
        }
    }
}
