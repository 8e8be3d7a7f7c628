//! Exclusions by name, and between bodies.

use crate::formats::{case, text};
use crate::{Folder, Run, encodings};

const NAMED: &str =
    "name,body,world\nwheel_a,cart,env\nwheel_b,axle,env\nbed,cart,env\nrock#1,,-1\nsky,7,other\n";
const PAIRS: &str = "0,1\n1,2\n1,3\n0,2\n2,4\n3,4\n";

fn excluding(
    filters: impl AsRef<[u8]>,
    exclusions: impl AsRef<[u8]>,
    pairs: &str,
    options: &str,
) -> Run {
    let folder = Folder::new()
        .with("filters", filters)
        .with("excluded", exclusions)
        .with("pairs", pairs);
    folder.run(&format!(
        "filter filters pairs --exclude excluded --verify {options}"
    ))
}

#[test]
fn shapes_and_bodies_by_name() {
    for (exclusions, kept) in [
        ("", "0,1\n1,2\n1,3\n3,4\n"),
        ("wheel_a,wheel_b\n", "1,2\n1,3\n3,4\n"),
        ("wheel_a wheel_b\nwheel_b rock#1 # why\n", "1,2\n3,4\n"),
        ("shape1,shape2\nbed,1\n", "0,1\n1,3\n3,4\n"),
        ("body1,body2\naxle,cart\n7,cart\n", "1,3\n3,4\n"),
        ("# link1 link2\naxle cart\n", "1,3\n3,4\n"),
        ("reason;body_a;body_b\nbolted;axle;cart\n", "1,3\n3,4\n"),
    ] {
        excluding(NAMED, exclusions, PAIRS, "").prints(kept);
    }
}

#[test]
fn an_unknown_or_unclear_name_is_refused() {
    for (exclusions, cause) in [
        (
            "bed,sky\nbde,sky\n",
            "line 2: no shape is called `bde`; did you mean `bed`?",
        ),
        ("bde,sky\nbed,sky\n", "line 1: no shape is called `bde`"),
        ("bed,axle\n", "`axle` is a body"),
        ("axle,cart\n", "body1,body2"),
        (
            "body1,body2\naxel,cart\n",
            "line 2: no body is called `axel`; did you mean `axle`?",
        ),
        ("body1,body2\n0,1\n", "no body is called `0`"),
    ] {
        excluding(NAMED, exclusions, PAIRS, "").fails(&["excluded: ", cause]);
    }
    excluding("name,mask\nx,1\nx,1\ny,1\n", "x,y\n", "", "").fails(&["shapes 0 and 1"]);
    excluding("mask\n1\n1\n", "body1,body2\n0,1\n", "", "").fails(&["the filters give none"]);
    for value in ["NaN", "1.5", "#N/A"] {
        excluding(format!("mask,body\n1,arm\n1,{value}\n"), "", "", "").fails(&["line 3", "body"]);
    }
    excluding(NAMED, "", "body1,body2\n0,1\n", "").fails(&["pairs are of shapes"]);
}

#[test]
fn numbers_before_the_first_name_stay_apart_from_names() {
    excluding("body\n1\n0\narm\n1\n", "", "0,1\n1,2\n0,2\n0,3\n", "").prints("0,1\n1,2\n0,2\n");
}

#[test]
fn exclusions_never_guess_where_they_count_from() {
    let (filters, dump) = ("mask\n1\n1\n1\n", "ITEM: ENTRIES a b\n1 2\n2 3\n");
    excluding(filters, "1,2\n", dump, "").fails(&["--exclude-base"]);
    excluding(filters, "1,2\n", dump, "--exclude-base 0").prints("1,2\n");
    excluding(filters, "1,2\n", dump, "--exclude-base 1").prints("2,3\n");
    excluding(filters, "1,2\n", dump, "--one-based").prints("2,3\n");
    excluding(filters, "0,1\n", dump, "").prints("2,3\n");
}

#[test]
fn an_srdf_is_read_by_precedence_and_not_by_order() {
    let folder = case("moveit-srdf", 7);
    let (filters, srdf) = (text(&folder, "filters.csv"), text(&folder, "arm.srdf"));
    let with = |element: &str| srdf.replace("<group ", &format!("{element}<group "));
    excluding(&filters, &srdf, "0,6\n2,6\n", "").prints("0,6\n");
    let disabled = with(r#"<disable_collisions link1="base_link" link2="guard_link"/>"#);
    excluding(&filters, &disabled, "0,6\n", "").prints("");
    let bare_link = with(r#"<disable_collisions link1="world" link2="base_link"/>"#);
    excluding(&filters, &bare_link, "0,6\n", "")
        .prints("0,6\n")
        .says(&["note", "`world`"]);
    for (element, cause) in [
        (
            r#"<disable_collisions link1="base_link"/>"#,
            "line 3: `link2` is missing",
        ),
        (
            r#"<disable_collisions link1="${arm}" link2="base_link"/>"#,
            "xacro",
        ),
        ("<open>", "not valid XML"),
    ] {
        excluding(&filters, with(element), "", "").fails(&[cause]);
    }
    excluding("body\n0\n1\n", &srdf, "", "").fails(&["no shape has any of its links"]);
}

#[test]
fn a_link_that_nearly_names_a_body_is_refused() {
    let filters = "body\nbase\nhand\nupper_arm\nlink7\nFL_foot\nlfinger\n";
    let run = |link: &str| {
        let disabled = |link| format!("<disable_collisions link1='base' link2='{link}'/>\n");
        let srdf = format!("<robot>\n{}{}</robot>", disabled("hand"), disabled(link));
        excluding(filters, &srdf, "0,1\n0,2\n", "")
    };
    for (link, meant) in [
        ("Hand", "hand"),
        ("hnad", "hand"),
        ("hands", "hand"),
        ("upper-arm", "upper_arm"),
        ("UpperArm", "upper_arm"),
        ("uper_arm", "upper_arm"),
        ("link_7", "link7"),
    ] {
        run(link).fails(&[&format!(
            "line 3: no body is called `{link}`; did you mean `{meant}`?"
        )]);
    }
    for without_shapes in ["link8", "link17", "FR_foot", "rfinger", "hand_l", "tool0"] {
        run(without_shapes).prints("0,2\n").says(&[without_shapes]);
    }
}

#[test]
fn a_misspelt_first_pair_is_no_header() {
    for first in ["Bed,Sky", "Wheel_A,Wheel_B", "wheel_a,wheel_b\n3,4"] {
        excluding(NAMED, format!("{first}\nbed,sky\n"), PAIRS, "")
            .fails(&["line 1", "could be a header"]);
    }
    excluding(NAMED, "left,right\nbed,wheel_b\n", "0,1\n1,2\n", "").prints("0,1\n");
}

#[test]
fn a_name_with_an_accent_is_matched_or_refused_but_never_lost() {
    let filters = encodings("name,body\nTür,Tür\nTär,Tär\nTor,Tor\n");
    let is_code_page = |file: &[u8]| str::from_utf8(file).is_err() && !file.contains(&0);
    for exclusions in [
        "Tür,Tär\nTor,Tor\n",
        "body1;body2\nTür;Tär\n",
        "<robot><disable_collisions link1='Tür' link2='Tär'/>\n<disable_collisions link1='Tor' link2='Tor'/></robot>",
    ] {
        for exclusions in &encodings(exclusions)[1..4] {
            for filters in &filters[1..4] {
                let run = excluding(filters, exclusions, "0,1\n0,2\n", "");
                match is_code_page(filters) == is_code_page(exclusions) {
                    true => _ = run.prints("0,2\n"),
                    false => run.fails(&["excluded: line ", "save the files as UTF-8"]),
                }
            }
        }
    }
}

#[test]
fn a_file_without_exclusions_is_pointed_out() {
    for exclusions in ["", "a,b\n", "<robot/>"] {
        excluding(NAMED, exclusions, "0,1\n", "")
            .prints("0,1\n")
            .says(&["excluded: there are no exclusions"]);
    }
}

#[test]
fn a_number_beside_a_name_counts_from_the_same_base() {
    excluding(NAMED, "a,b\nbed,2\n", "1,2\n2,3\n", "--one-based").prints("1,2\n");
    for number in ["0", "6"] {
        excluding(NAMED, format!("a,b\nbed,{number}\n"), "", "--one-based")
            .fails(&[&format!("line 2: index {number} is outside")]);
    }
}
