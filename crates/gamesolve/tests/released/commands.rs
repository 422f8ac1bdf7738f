//! The JSON that the release printed for each command. Fields and list items may be added.

use serde_json::Value;

use crate::common::{command, finish};

/// Whether `now` has all that `then` had.
fn covers(now: &Value, then: &Value, field: &str) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then
            .iter()
            .all(|(field, then)| now.get(field).is_some_and(|now| covers(now, then, field))),
        (Value::Array(now), Value::Array(then))
            if ["games", "solvers", "flags", "runs", "skipped"].contains(&field) =>
        {
            let mut now = now.iter();
            then.iter().all(|then| now.any(|now| covers(now, then, "")))
        }
        (Value::Number(_), Value::Number(_)) if field == "seconds" => true,
        // The default is the fastest solver, and a later release may have one for what was searched.
        (Value::String(_), Value::String(then)) if field == "solver" && then == "negamax" => {
            ["negamax", "outcomes"].map(Value::from).contains(now)
        }
        (Value::String(_), Value::String(_)) if ["help", "rules", "reason"].contains(&field) => {
            true
        }
        _ => now == then,
    }
}

#[test]
fn each_command_prints_what_it_did() {
    let folder = tempfile::tempdir().unwrap();
    for recording in include_str!("commands.jsonl").lines() {
        let then: Value = serde_json::from_str(recording).unwrap();
        let arguments = then["arguments"].as_str().unwrap();
        if arguments.starts_with("check") && !cfg!(unix) {
            continue;
        }
        let ran = finish(
            command(&format!("--json {arguments}")).current_dir(&folder),
            then["stdin"].as_str().unwrap(),
        );
        let now = ran.exits(then["exit"].as_i64().unwrap() as i32).json();
        assert!(
            covers(&now, &then["stdout"], ""),
            "{arguments}\nnow:  {now}\nthen: {}",
            then["stdout"]
        );
    }
}

#[test]
fn a_lost_or_changed_field_would_show() {
    let then = serde_json::json!({"winner": "first", "runs": [{"margin": 1}], "line": [1]});
    let with = |field: &str, value: Value| {
        let mut now = then.clone();
        now[field] = value;
        covers(&now, &then, "")
    };
    assert!(with("new", 1.into()));
    assert!(
        !with("winner", "second".into())
            && !with("runs", serde_json::json!([{}]))
            && !with("line", serde_json::json!([1, 2]))
    );
}
