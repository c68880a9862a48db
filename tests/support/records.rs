//! Records that tests make up.

/// A sound game in which the two kings walk to and fro. `plies` must be a multiple of 4.
pub(crate) fn long_game(plies: usize) -> String {
    let opening = "a1(K) a2(g) a1-a2 d8(k) a2-a1 d7(G) a1-a2 d8-d7\n";
    let walk = "a2-a1 d7-d8 a1-a2 d8-d7\n".repeat(plies / 4 - 2);
    format!("[First \"Long\"]\n[Second \"Winded\"]\n{opening}{walk}1-0\n")
}
