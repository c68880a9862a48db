use super::read_all;

/// Reads `text`, whose first game must be refused for `cause` and whose second must be read.
#[track_caller]
fn assert_only_first_is_refused(text: &str, cause: &str) {
    let read = read_all(text);
    let errors: Vec<_> = read.iter().map(|read| read.as_ref().err()).collect();
    assert!(
        matches!(errors[..], [Some(error), None] if error.contains(cause)),
        "{errors:?}"
    );
}

#[test]
fn a_game_has_a_million_plies_at_most_in_every_format() {
    let plies = "a1-a2 ".repeat(1_000_001);
    let counts = "* 1 2 2 2 2 2 5 1 2 2 2 2 2 5";
    let list = |item: &str| vec![item; 1_000_001].join(",");

    for text in [
        format!("1. a1(K) {plies}*\n1. a1(K) *"),
        format!("plies\n{plies}\na1(K)"),
        format!("{counts}\n* 1. {plies}\n{counts}\n* 1. a1(K)"),
        format!("{{\"plies\":[{}]}}\n{{\"plies\":[]}}", list("\"a1-a2\"")),
        format!(
            "{{\"plies\":[],\"info\":[{}]}}\n{{\"plies\":[]}}",
            list("{}")
        ),
    ] {
        assert_only_first_is_refused(&text, "over 1000000 plies");
    }
}

#[test]
fn tags_and_cells_are_limited() {
    let each = |write: fn(usize) -> String| (0..1001).map(write).collect::<Vec<_>>();
    let in_cdc = each(|number| format!("[T{number} \"\"]")).join(" ");
    let in_json = each(|number| format!("\"T{number}\":\"\"")).join(",");

    assert_only_first_is_refused(&format!("{in_cdc} 1. a1(K) * 1. a1(K) *"), "over 1000 tags");
    assert_only_first_is_refused(
        &format!("{{\"plies\":[],\"tags\":{{{in_json}}}}}\n{{\"plies\":[]}}"),
        "over 1000 tags",
    );
    assert_only_first_is_refused(
        &format!("plies,note\na1(K){}x\na1(K)", ",".repeat(20_000)),
        "over 16384 cells",
    );
}

#[test]
fn a_long_comment_is_kept_whole_and_a_long_word_is_not_quoted_whole() {
    let lines = ("x".repeat(999) + "\n").repeat(2000);
    let record = super::read_one(&format!("1. a1(K) {{{lines}}} *"));
    let info = record.plies[0].info.as_ref().unwrap();
    assert_eq!(info.comment.as_ref().unwrap().len(), lines.len() - 1);

    let read = read_all(format!("1. a1(K) {} *", "x".repeat(100_000)));
    assert!(matches!(&read[..], [Err(cause)] if cause.len() < 500));
}

#[test]
fn the_limit_on_text_is_for_each_game_and_not_for_the_file() {
    let game = format!("1. a1(K) ;{}\n*\n", "x".repeat(1 << 20));
    assert_eq!(read_all(game.repeat(70)).iter().flatten().count(), 70);
}
