//! `play`: a game against perfect play.

use std::collections::HashSet;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::ops::ControlFlow;

use clap::Args;
use game_core::{Game, Outcome, Player, Solution, Value};
use serde_json::json;

use super::transcript::Totals;
use super::{Request, typed_move, winner};
use crate::description::Engines;
use crate::failure::Failure;
use crate::job::{Job, write_json};
use crate::{Description, Verdict, words};

const MOST_MOVES: usize = 200_000;
const MOVES_SHOWN: usize = 9;
/// A win/lose game that fits in this is played by distance: wins are quick, and losses long.
const DISTANCE_BYTES: u64 = 16 << 20;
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
struct State<P> {
    position: P,
    mover: Player,
    totals: Totals,
    mistakes: Vec<String>,
}

struct Table<'a, G: Game> {
    description: &'a Description<G>,
    game: &'a G,
    job: &'a Job,
    solution: Solution<'a, G>,
    human: Player,
    state: State<G::Position>,
    /// The state before each of the human's moves.
    history: Vec<State<G::Position>>,
}

pub(super) fn run<G: Game<Value: Verdict>>(
    request: &Request<'_, G>,
    args: &PlayArgs,
) -> Result<(), Failure> {
    let Request { description, job, .. } = *request;
    if request.input.uses_standard_input() {
        return Err(Failure::usage(
            "play reads your moves from standard input; give the numbers as arguments or in a file",
        ));
    }
    if args.second && description.taker.is_some() {
        return Err(Failure::usage("in this game you choose for both players; leave out --second"));
    }
    let instance = request.instance(None)?;
    let game = &instance.game;
    let by_distance = args
        .solver
        .is_none()
        .then(|| G::Value::with_distance(game, &job.limits.clone().memory(DISTANCE_BYTES)));
    let solution = match by_distance {
        Some(Ok(solution)) => solution,
        _ => description.with_solver(game, args.solver.as_deref(), job, |method| {
            method.solution(game, &job.limits)
        })?,
    };
    let state = State {
        position: game.start(),
        mover: Player::First,
        totals: Totals::default(),
        mistakes: Vec::new(),
    };
    let human = if args.second { Player::Second } else { Player::First };
    let mut table = Table { description, game, job, solution, human, state, history: Vec::new() };

    table.say(&format!(
        "{}\n{}.\nYou move {human}. {HELP}\n",
        instance.heading, description.info.about
    ))?;
    let result = table.play()?;
    match table.state.mistakes.len() {
        0 if table.history.is_empty() => {}
        0 => table.say("You made no mistake.\n")?,
        count => table.say(&format!(
            "You made {}:\n  {}\n",
            words::count(count, "mistake"),
            table.state.mistakes.join("\n  ")
        ))?,
    }
    if !job.json {
        return Ok(());
    }
    let report = json!({ "finished": result.is_some(), "winner": result.map(winner), "mistakes": table.state.mistakes.len() });
    job.print(|out| write_json(out, &report))
}

impl<G: Game<Value: Verdict>> Table<'_, G> {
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
        while super::has_moves(self.game, &self.state.position) {
            if self.state.mover == self.human {
                own_run.clear();
                if self.human_turn()?.is_break() {
                    self.say("Game left unfinished.\n")?;
                    return Ok(None);
                }
            } else if !own_run.insert(self.state.position.clone()) {
                self.say("The computer can keep the turn for ever. It is a draw.\n")?;
                return Ok(Some(Outcome::Draw));
            } else if let Some(mv) = self.solution.optimal_move(&self.state.position)? {
                self.say(&format!("The computer plays {}.\n", self.text(&mv)))?;
                self.make(&mv);
            }
        }
        self.finish().map(Some)
    }

    fn finish(&mut self) -> Result<Outcome, Failure> {
        let State { position, mover, totals, .. } = &mut self.state;
        let end = self.game.end(position);
        totals.add(self.description.credit(self.game, position, *mover, end));
        let first = match end.margin() {
            Some(_) => ((totals.first - totals.second).signum() as i32).outcome(),
            None if *mover == Player::First => end.outcome(),
            None => -end.outcome(),
        };
        let verdict = match if self.human == Player::First { first } else { -first } {
            Outcome::Win => "You win",
            Outcome::Loss => "You lose",
            Outcome::Draw if G::Value::HAS_POINTS => "It is a tie",
            Outcome::Draw => "It is a draw",
        };
        self.say(&format!("\n{}{verdict}.\n", self.board()))?;
        Ok(first)
    }

    fn text(&self, mv: &G::Move) -> String {
        self.description.move_text(self.game, &self.state.position, mv)
    }

    fn list(&self, moves: &[G::Move]) -> String {
        let more = moves.len().saturating_sub(MOVES_SHOWN);
        let shown = words::joined(moves.iter().take(MOVES_SHOWN).map(|mv| self.text(mv)), "; ");
        if more > 0 { format!("{shown}; and {} more", words::grouped(more as u64)) } else { shown }
    }

    /// The human's total and the other's.
    fn score(&self) -> (i128, i128) {
        let Totals { first, second } = self.state.totals;
        if self.human == Player::First { (first, second) } else { (second, first) }
    }

    fn board(&self) -> String {
        let position = (self.description.position_name)(self.game, &self.state.position);
        let (own, other) = self.score();
        let score = if G::Value::HAS_POINTS {
            format!("You have {own}, and your opponent {other}.\n")
        } else {
            String::new()
        };
        format!("    {}\n{score}", position.trim_end().replace('\n', "\n    "))
    }

    fn make(&mut self, mv: &G::Move) {
        let state = &mut self.state;
        let step = self.game.play(&state.position, mv);
        state.totals.add(self.description.credit(
            self.game,
            &state.position,
            state.mover,
            step.points(),
        ));
        state.mover = if step.is_again() { state.mover } else { !state.mover };
        state.position = step.into_next();
    }

    fn moves(&self) -> Result<Vec<G::Move>, Failure> {
        let mut moves = Vec::new();
        let _ = self.game.moves(&self.state.position, |mv| {
            moves.push(mv);
            if moves.len() > MOST_MOVES {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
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
        let names: Vec<_> =
            moves.iter().map(|mv| (self.description.move_name)(self.game, mv)).collect();
        let taker =
            self.description.taker.as_ref().map(|taker| taker(self.game, &self.state.position));
        let whose = if taker.is_some_and(|taker| taker != self.human) {
            "Your opponent's moves"
        } else {
            "Your moves"
        };
        self.say(&format!("\n{}{whose}: {}\n", self.board(), self.list(&moves)))?;
        loop {
            let Some(typed) = self.ask()? else { return Ok(ControlFlow::Break(())) };
            let command = if names.contains(&typed) { String::new() } else { typed.to_lowercase() };
            let reply = match command.as_str() {
                "quit" | "q" | "exit" => return Ok(ControlFlow::Break(())),
                "help" => HELP.into(),
                "hint" | "?" => self.hint()?,
                "moves" => words::joined(moves.iter().map(|mv| self.text(mv)), "\n"),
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
                        words::quoted(&typed),
                        words::quoted(&names[0])
                    ),
                    Err(fitting) => {
                        format!("{} fits {fitting} moves; type more of it.", words::quoted(&typed))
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
        let (value, best) =
            (self.solution.value_of(position)?, self.solution.best_moves_of(position, MOST_MOVES)?);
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
        Ok(format!("With best play {prospect}. Best: {}.", self.list(&best)))
    }

    fn judge_and_make(&mut self, mv: &G::Move) -> Result<(), Failure> {
        self.history.push(self.state.clone());
        let position = &self.state.position;
        let (best, step) = (self.solution.value_of(position)?, self.game.play(position, mv));
        let next = self.solution.value_of(step.next())?;
        let next = if step.is_again() { next } else { -next };
        let cost = match (best.margin(), step.points().margin(), next.margin()) {
            (Some(best), Some(gain), Some(next)) => {
                let cost = i128::from(best) - i128::from(gain) - i128::from(next);
                (cost > 0).then(|| format!("costs {cost} of the margin"))
            }
            _ => (next < best).then(|| format!("turns a {best} into a {next}")),
        };
        let played = self.text(mv);
        self.say(&format!("You play {played}.\n"))?;
        if let (Some(cost), Some(better)) = (&cost, self.solution.optimal_move(position)?) {
            self.say(&format!("That {cost}; {} was better.\n", self.text(&better)))?;
            self.state.mistakes.push(format!("move {}, {played}, {cost}", self.history.len()));
        }
        self.make(mv);
        Ok(())
    }
}
