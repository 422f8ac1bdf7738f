//! `play`: a game against perfect play.

use std::collections::HashSet;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::ops::ControlFlow;

use clap::Args;
use game_catalog::text::{self, quoted};
use game_catalog::{AnyMove, AnyPosition, Instance, Totals, Winner, Worth};
use game_core::{Outcome, Player};
use serde_json::json;

use super::{Built, Request, typed_move};
use crate::failure::Failure;
use crate::run::{Job, write_json};

const MOST_MOVES: usize = 200_000;
const MOVES_SHOWN: usize = 9;
const HELP: &str =
    "Type a move, or enough of it to tell it apart; or hint, undo, moves, help or quit.";

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct PlayArgs {
    /// Move first (the default)
    #[arg(long, conflicts_with = "second")]
    first: bool,
    /// Move second
    #[arg(long)]
    second: bool,
    /// Play against this solver [default: the fastest that applies]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
}

/// All that `undo` takes back.
#[derive(Clone)]
struct State {
    position: AnyPosition,
    mover: Player,
    totals: Totals,
    mistakes: Vec<String>,
}

struct Match<'a> {
    game: Instance,
    job: &'a Job,
    human: Player,
    state: State,
    /// The state before each of the human's moves.
    history: Vec<State>,
}

pub(super) fn run(request: &Request<'_>, args: &PlayArgs) -> Result<(), Failure> {
    let job = request.job;
    if request.input.uses_standard_input() {
        return Err(Failure::usage(
            "play reads your moves from standard input; give the numbers as arguments or in a file",
        ));
    }
    let Built { instance: mut game, heading, .. } = request.read(None)?;
    if args.second && game.taker(&game.start())?.is_some() {
        return Err(Failure::usage("in this game you choose for both players; leave out --second"));
    }
    game.prepare_to_play(args.solver.as_deref())?;
    let state = State {
        position: game.start(),
        mover: Player::First,
        totals: Totals::default(),
        mistakes: Vec::new(),
    };
    let human = if args.second { Player::Second } else { Player::First };
    let mut table = Match { game, job, human, state, history: Vec::new() };

    table.say(&format!("{heading}\n{}.\nYou move {human}. {HELP}\n", request.entry.about()))?;
    let result = table.play()?;
    match table.state.mistakes.len() {
        0 if table.history.is_empty() => {}
        0 => table.say("You made no mistake.\n")?,
        count => table.say(&format!(
            "You made {}:\n  {}\n",
            text::count(count, "mistake"),
            table.state.mistakes.join("\n  ")
        ))?,
    }
    if !job.json {
        return Ok(());
    }
    let report = json!({ "finished": result.is_some(), "winner": result.map(Winner::of), "mistakes": table.state.mistakes.len() });
    job.print(|out| write_json(out, &report))
}

impl Match<'_> {
    /// With `--json`, standard output is kept for the one object.
    fn say(&self, text: &str) -> Result<(), Failure> {
        if self.job.json {
            return Ok(io::stderr().write_all(text.as_bytes())?);
        }
        self.job.print(|out| out.write_all(text.as_bytes()))
    }

    /// The first player's outcome, or `None` if the human leaves early.
    fn play(&mut self) -> Result<Option<Outcome>, Failure> {
        let mut own_run = HashSet::new();
        loop {
            if let Some(end) = self.game.end(&self.state.position)? {
                return self.finish(end).map(Some);
            }
            if self.state.mover == self.human {
                own_run.clear();
                if self.human_turn()?.is_break() {
                    self.say("Game left unfinished.\n")?;
                    return Ok(None);
                }
            } else if !own_run.insert(self.state.position.clone()) {
                self.say("The computer can keep the turn for ever. It is a draw.\n")?;
                return Ok(Some(Outcome::Draw));
            } else if let Some(mv) = self.game.optimal_move(&self.state.position)? {
                self.say(&format!("The computer plays {}.\n", self.text(&mv)?))?;
                self.make(&mv)?;
            }
        }
    }

    fn finish(&mut self, end: Worth) -> Result<Outcome, Failure> {
        self.credit(end)?;
        let State { mover, totals, .. } = &self.state;
        let first = match end.margin() {
            Some(_) => Worth::of((totals.first - totals.second).signum() as i32).outcome(),
            None if *mover == Player::First => end.outcome(),
            None => -end.outcome(),
        };
        let verdict = match if self.human == Player::First { first } else { -first } {
            Outcome::Win => "You win",
            Outcome::Loss => "You lose",
            Outcome::Draw if self.game.has_points() => "It is a tie",
            Outcome::Draw => "It is a draw",
        };
        self.say(&format!("\n{}{verdict}.\n", self.board()?))?;
        Ok(first)
    }

    fn text(&self, mv: &AnyMove) -> Result<String, Failure> {
        Ok(self.game.describe(&self.state.position, mv)?.to_string())
    }

    fn texts(&self, moves: &[AnyMove], separator: &str) -> Result<String, Failure> {
        let texts: Result<Vec<_>, _> = moves.iter().map(|mv| self.text(mv)).collect();
        Ok(texts?.join(separator))
    }

    fn list(&self, moves: &[AnyMove]) -> Result<String, Failure> {
        let more = moves.len().saturating_sub(MOVES_SHOWN);
        let shown = self.texts(&moves[..moves.len() - more], "; ")?;
        Ok(if more > 0 {
            format!("{shown}; and {} more", text::grouped(more as u64))
        } else {
            shown
        })
    }

    /// The human's total and the other's.
    fn score(&self) -> (i128, i128) {
        let Totals { first, second, .. } = self.state.totals;
        if self.human == Player::First { (first, second) } else { (second, first) }
    }

    fn board(&self) -> Result<String, Failure> {
        let position = self.game.position_name(&self.state.position)?;
        let (own, other) = self.score();
        let score = if self.game.has_points() {
            format!("You have {own}, and your opponent {other}.\n")
        } else {
            String::new()
        };
        Ok(format!("    {}\n{score}", position.trim_end().replace('\n', "\n    ")))
    }

    /// Adds the mover's `gain` to the total of whoever is shown as moving.
    fn credit(&mut self, gain: Worth) -> Result<(), Failure> {
        let State { position, mover, totals, .. } = &mut self.state;
        let taker = self.game.taker(position)?.unwrap_or(*mover);
        totals.credit(taker, if taker == *mover { gain } else { -gain }.margin());
        Ok(())
    }

    fn make(&mut self, mv: &AnyMove) -> Result<(), Failure> {
        let played = self.game.play(&self.state.position, mv)?;
        self.credit(played.gain)?;
        let state = &mut self.state;
        state.mover = if played.is_again { state.mover } else { !state.mover };
        state.position = played.next;
        Ok(())
    }

    fn moves(&self) -> Result<Vec<AnyMove>, Failure> {
        let moves = self.game.moves(&self.state.position, MOST_MOVES + 1)?;
        if moves.len() > MOST_MOVES {
            return Err(Failure::Limit(format!(
                "there are more than {MOST_MOVES} moves to choose from; use a smaller input"
            )));
        }
        Ok(moves)
    }

    /// Asks until the human moves, takes a move back, or leaves.
    fn human_turn(&mut self) -> Result<ControlFlow<()>, Failure> {
        let moves = self.moves()?;
        let names: Vec<_> = moves.iter().map(AnyMove::name).collect();
        let taker = self.game.taker(&self.state.position)?;
        let whose = if taker.is_some_and(|taker| taker != self.human) {
            "Your opponent's moves"
        } else {
            "Your moves"
        };
        self.say(&format!("\n{}{whose}: {}\n", self.board()?, self.list(&moves)?))?;
        loop {
            let Some(typed) = self.ask()? else { return Ok(ControlFlow::Break(())) };
            let command =
                if names.contains(&typed.as_str()) { String::new() } else { typed.to_lowercase() };
            let reply = match command.as_str() {
                "quit" | "q" | "exit" => return Ok(ControlFlow::Break(())),
                "help" => HELP.into(),
                "hint" | "?" => self.hint()?,
                "moves" => self.texts(&moves, "\n")?,
                "undo" | "u" => match self.history.pop() {
                    Some(state) => {
                        self.state = state;
                        return self
                            .say("Your last move is taken back.\n")
                            .map(ControlFlow::Continue);
                    }
                    None => "There is nothing to take back.".into(),
                },
                _ => match typed_move::find(&typed, &names) {
                    Ok(index) => {
                        return self.judge_and_make(&moves[index]).map(ControlFlow::Continue);
                    }
                    Err(0) => format!(
                        "{} is not a move here. Try {}, or moves, or help.",
                        quoted(&typed),
                        quoted(names[0])
                    ),
                    Err(fitting) => {
                        format!("{} fits {fitting} moves; type more of it.", quoted(&typed))
                    }
                },
            };
            self.say(&(reply + "\n"))?;
        }
    }

    /// The next line that is not blank, or `None` at the end of input.
    fn ask(&self) -> Result<Option<String>, Failure> {
        loop {
            self.say("> ")?;
            let mut line = Vec::new();
            let read = io::stdin().lock().take(1024).read_until(b'\n', &mut line);
            let read =
                read.map_err(|error| Failure::Usage(format!("cannot read your move: {error}")))?;
            let typed = String::from_utf8_lossy(&line).trim().to_owned();
            if read == 0 || !io::stdin().is_terminal() {
                self.say(&format!("{}\n", typed.escape_debug()))?;
            }
            if read == 0 || !typed.is_empty() {
                return Ok((read > 0).then_some(typed));
            }
        }
    }

    fn hint(&mut self) -> Result<String, Failure> {
        let position = &self.state.position;
        let value = self.game.value_of(position)?;
        let best = self.game.best_moves(position, MOST_MOVES)?;
        let (own, other) = self.score();
        let prospect = match (
            value.margin().map(|margin| own - other + i128::from(margin)),
            value.outcome(),
        ) {
            (Some(0), _) => "you tie".into(),
            (Some(lead @ 1..), _) => format!("you win by {lead}"),
            (Some(lead), _) => format!("you lose by {}", -lead),
            (None, Outcome::Win) => "you win".into(),
            (None, Outcome::Draw) => "you draw".into(),
            (None, Outcome::Loss) => return Ok("Every move loses against best play.".into()),
        };
        Ok(format!("With best play {prospect}. Best: {}.", self.list(&best)?))
    }

    fn judge_and_make(&mut self, mv: &AnyMove) -> Result<(), Failure> {
        self.history.push(self.state.clone());
        let position = &self.state.position;
        let best = self.game.value_of(position)?;
        let step = self.game.play(position, mv)?;
        let next = self.game.value_of(&step.next)?;
        let next = if step.is_again { next } else { -next };
        let cost = match (best.margin(), step.gain.margin(), next.margin()) {
            (Some(best), Some(gain), Some(next)) => {
                let cost = i128::from(best) - i128::from(gain) - i128::from(next);
                (cost > 0).then(|| format!("costs {cost} of the margin"))
            }
            _ => (next < best).then(|| format!("turns a {best} into a {next}")),
        };
        let played = self.text(mv)?;
        self.say(&format!("You play {played}.\n"))?;
        if let (Some(cost), Some(better)) = (&cost, self.game.optimal_move(position)?) {
            self.say(&format!("That {cost}; {} was better.\n", self.text(&better)?))?;
            self.state.mistakes.push(format!("move {}, {played}, {cost}", self.history.len()));
        }
        self.make(mv)
    }
}
