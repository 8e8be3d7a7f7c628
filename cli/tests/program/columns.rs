//! Which columns of a file are the coordinates.

use crate::find::{
    BOXES, OVERLAPS, POINTS, array, assert_finds, boxes, boxes_with, find, rewritten, values,
};
use crate::{FILTERS, Run};

/// Shape 3 meets 0 across the edge of the cell, and only if each axis is in its place.
const NEIGHBORS: &str = "0,1,0,0,0 0,2,0,0,0 0,3,0,-1,0";

fn points(header: &str, form: &str, options: &str) -> Run {
    let options = format!("--points shapes --cutoff 1.5 --cell 20,8,30 --shifts {options}");
    find(
        FILTERS,
        rewritten(POINTS, &format!("{header}\n"), form),
        &options,
    )
}

#[test]
fn a_comment_that_is_more_than_names_is_skipped() {
    for comment in [
        "# sorted by z, y, x",
        "# sorted: z y x",
        "# sorted z y",
        "# slab periodic in x y only",
        "# x y periodic",
        "# x y only",
        "# x y z in Angstrom",
        "# x, y in metres, z too",
        "# id x y z",
        "# x y",
        "// wraps in y and x",
        "# x y z\n# sorted by z, y, x",
    ] {
        for form in ["A B C", "A,B,C"] {
            assert_finds(points(comment, form, ""), NEIGHBORS);
        }
    }
    for comment in [
        "# sorted by ymin, xmin, ymax, xmax",
        "# sorted by xmin, xmax, ymin, ymax",
        "# xmin ymin xmax ymax in pixels",
        "# x is right and y is up",
    ] {
        assert_finds(boxes(format!("{comment}\n{BOXES}")), OVERLAPS);
    }
}

#[test]
fn names_give_the_positions() {
    for (header, form) in [
        ("# z y x", "C B A"),
        ("# z, y, x (in nm)\n# sorted by x, y, z", "C B A"),
        ("# columns: name z y x", "p#N C B A"),
        ("# pos z, pos y, pos x", "C,B,A"),
        ("#,z,y,x", "N,C,B,A"),
        ("sorted by z, y, x\nx,y,z", "A,B,C"),
        ("x,y,z_m", "A,B,C"),
        ("z_nm,y_nm,x_nm", "C,B,A"),
        ("x,y,z,px,py,pz", "A,B,C,0,0,0"),
        ("px,py,pz,mass", "A,B,C,1"),
        ("xu yu zu x y z", "0 0 0 A B C"),
        ("xu yu zu c_pe c_ke", "A B C 0 0"),
        ("xs ys zs x y z", "0 0 0 A B C"),
        ("ux,uy,uz,Points_0,Points_1,Points_2", "0,0,0,A,B,C"),
    ] {
        assert_finds(points(header, form, ""), NEIGHBORS);
    }
    for (header, form) in [
        ("x,y,vx,vy", "A,B,1,2"),
        ("# x y radius", "A B 1"),
        ("x,y,remark", "A,B,fine"),
    ] {
        let flat = rewritten(POINTS, &format!("{header}\n"), form);
        assert_finds(
            find(FILTERS, flat, "--points shapes --cutoff 1.5"),
            "0,1 0,2 0,4",
        );
    }
}

#[test]
fn doubtful_names_ask_for_the_columns() {
    for (header, form, columns) in [
        ("x,y,depth", "A,B,C", "x,y,depth"),
        ("x y zu", "A B C", "X,Y,ZU"),
        ("# x y height", "A B C", "1,2,3"),
        ("x,,y", "A,C,B", "1,3,2"),
        ("# z y x in Angstrom", "C B A", "3,2,1"),
        ("# the columns are z, y and x", "C B A", "3,2,1"),
        ("ux,uy,uz,east,north,up", "0,0,0,A,B,C", "east,north,up"),
        (
            "x,y,z,pos_x,pos_y,pos_z",
            "0,0,0,A,B,C",
            "pos_x,pos_y,pos_z",
        ),
        ("# vz vy vx", "C B A", "vx,vy,vz"),
        ("up,north,east", "C,B,A", "east,north,up"),
        ("# written with z y x loops", "A B C", "1,2,3"),
    ] {
        points(header, form, "").fails(&["shapes: line ", "--columns"]);
        assert_finds(
            points(header, form, &format!("--columns {columns}")),
            NEIGHBORS,
        );
    }
    for (header, form, columns) in [
        (
            "xmin,ymin,xmax,ymax,near,far",
            "A,B,C,D,0,1",
            "1,2,near,3,4,far",
        ),
        ("# xmin xmax ymin ymax, sorted by id", "A C B D", "1,3,2,4"),
        ("left,right,top,bottom", "A,C,B,D", "left,top,right,bottom"),
        (
            "# each row has xmin xmax ymin ymax of a tile",
            "A C B D",
            "1,3,2,4",
        ),
    ] {
        let text = rewritten(BOXES, &format!("{header}\n"), form);
        boxes(&text).fails(&["shapes: line 1", "--columns"]);
        assert_finds(boxes_with(&text, &format!("--columns {columns}")), OVERLAPS);
    }
}

#[test]
fn coordinates_must_be_lengths_in_one_unit() {
    for header in [
        "xs ys zs",
        "# xsu ysu zsu",
        "x y zs",
        "# x_frac y_frac z_frac",
        "# x y z (fractional)",
        "# xs ys zs in box units",
    ] {
        points(header, "A B C", "").fails(&["line 1", "--columns"]);
    }
    points("xs ys zs", "A B C", "--columns xs,ys,zs").fails(&["`xs` is a fraction"]);
    assert_finds(points("xs ys zs", "A B C", "--columns 1,2,3"), NEIGHBORS);
    points("x [m],y [m],z [mm]", "A,B,C", "").fails(&["line 1", "units"]);
}

#[test]
fn chosen_columns_of_an_array() {
    let wide = array(
        "<f8",
        false,
        "(5, 4)",
        &values(&rewritten(POINTS, "", "N,C,B,A")),
    );
    let run = |options: &str| {
        find(
            FILTERS,
            &wide,
            &format!("--points shapes --cutoff 1.5 {options}"),
        )
    };
    run("").fails(&["(5, 4)", "--columns"]);
    assert_finds(run("--columns 4,3,2"), "0,1 0,2");
    assert_finds(run("--columns 4,3"), "0,1 0,2 0,4");
}

#[test]
fn a_bad_choice_of_columns_is_named() {
    for (columns, cause) in [
        ("x", "2 or 3 columns"),
        ("x,y,q", "`q` is none of the names"),
        ("x,y,1", "repeats `1`"),
        ("x,y,z", "`z` heads several columns"),
        ("1,2,5", "nor 1 to 4"),
    ] {
        points("x,y,z,z", "A,B,C,C", &format!("--columns {columns}")).fails(&["--columns", cause]);
    }
}
