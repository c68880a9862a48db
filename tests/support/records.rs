//! Records that tests make up.

/// It has captured pieces, so no flips lead to it.
pub(crate) const SET_POSITION: &str = "1n2/XXM1/1P2/GNk1/1g2/pp2/m1X1/pR1g r Krp";
/// One of each kind.
pub(crate) const OPENINGS: [&str; 3] = ["b2 b3", "b2(p) b3(K) b2-b3 a1(C) d8(r)", SET_POSITION];

/// A sound game in which the two kings walk to and fro. `plies` must be a multiple of 4.
pub(crate) fn long_game(plies: usize) -> String {
    let opening = "a1(K) a2(g) a1-a2 d8(k) a2-a1 d7(G) a1-a2 d8-d7\n";
    let walk = "a2-a1 d7-d8 a1-a2 d8-d7\n".repeat(plies / 4 - 2);
    format!("[First \"Long\"]\n[Second \"Winded\"]\n{opening}{walk}1-0\n")
}
