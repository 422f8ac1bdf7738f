//! `play` and `graph`.

use crate::common::{Ran, command, finish, run_in};

fn play(arguments: &str, typed: &str) -> Ran {
    finish(&mut command(&format!("play {arguments}")), typed).exits(0)
}

#[test]
fn perfect_play_makes_no_mistake() {
    play("take-ends 3 2 2 3 1 2", "hint\nleft\nl\nRight\n")
        .says("With best play you win by 3. Best: left (coin 1, worth 3).")
        .says("You have 8, and your opponent 5.\nYou win.")
        .says("no mistake");
}

#[test]
fn a_mistake_has_its_cost_and_can_be_taken_back() {
    play("take-ends 3 2 2 3 1 2", "undo\nmiddle\n\nright\nundo\nleft\n")
        .says("nothing to take back")
        .says("\"middle\" is not a move here")
        .says("That costs 2 of the margin; left (coin 1, worth 3) was better.")
        .says("Game left unfinished.\nYou made no mistake.");
    play("last-coin 4", "2\n")
        .says("That turns a win into a loss")
        .says("You lose.")
        .says("You made 1 mistake");
}

#[test]
fn either_side_can_be_played() {
    let report = play("nim 1 1 --second --json", "2 1\n").says("You win.").json();
    assert_eq!(report, serde_json::json!({"finished": true, "winner": "second", "mistakes": 0}));
    play("cooperative 1 3 4 2", "r\nl\nr\nr\n")
        .says("Your opponent's moves")
        .says("You have 6, and your opponent 4.");
}

#[test]
fn a_graph_has_each_position_once_and_marks_the_best_moves() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    run_in(folder.path(), "graph take-ends 3 2 2 3 1 2 -o g.svg")
        .exits(0)
        .says("22 positions and 36 moves");
    assert!(read("g.svg").contains(">3 2 2 3 1 2</text>") && read("g.svg").contains("a best move"));

    run_in(folder.path(), "graph take-ends 1 5 -o g.dot").exits(0);
    assert!(
        read("g.dot").contains("0 -> 1 [label=\"right +5\", color=")
            && read("g.dot").contains("0 -> 2 [label=\"left +1\"];")
    );
    run_in(folder.path(), "graph nim 0 -o g.svg").exits(0).says("1 position and 0 moves");
    run_in(folder.path(), "graph take-ends 1 5 -o g.png").exits(2).says(".svg or .dot");
}

#[test]
fn a_graph_with_astronomically_many_paths_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    run_in(folder.path(), "graph last-coin 150 -o g.svg --time-limit 60s")
        .exits(0)
        .says("151 positions");
}
