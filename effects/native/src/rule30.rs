//! A switcher that is a cellular automaton, on a ring of cells.

const CELLS: u32 = 24;
/// It starts again from one cell after this many layers.
const GENERATIONS: i64 = 32;

pub fn is_lit(j: i64, p: i64, _t: f64, _angle: f64) -> bool {
    let turned = |cells: u32, by: u32| (cells << by | cells >> (CELLS - by)) & ((1 << CELLS) - 1);
    let next = |cells: u32, _| turned(cells, 1) ^ (cells | turned(cells, CELLS - 1));
    (0..p.rem_euclid(GENERATIONS)).fold(1 << (CELLS / 2), next) >> j.rem_euclid(CELLS.into()) & 1 == 1
}

#[test]
fn the_middle_column_is_oeis_a051023() {
    let column: Vec<u8> = (0..12).map(|p| is_lit(12, p, 0.0, 0.0).into()).collect();
    assert_eq!(column, [1, 1, 0, 1, 1, 1, 0, 0, 1, 1, 0, 0]);
}
