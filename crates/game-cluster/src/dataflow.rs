//! The process's timely worker, on a thread of its own, so that it answers while the engine computes.
//!
//! One stream broadcasts a message from each process in each round, and its probe says when a round
//! is over. The other takes letters to one process each. Nothing is sent that is not waited for: a
//! process has one round, and one page for each thread, in flight. So a slow one is never flooded.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use timely::communication::Allocator;
use timely::container::CapacityContainerBuilder;
use timely::dataflow::operators::vec::{Broadcast, Map};
use timely::dataflow::operators::{Exchange, Input, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::{Config, Worker};

use super::pages::{self, Reply};
use super::wire::Loss;
use crate::error::ClusterError;

const HEARTBEAT: Duration = Duration::from_secs(1);

/// What the engine wants of the worker.
pub(super) enum Order {
    Gather(Vec<u8>, Sender<Vec<Vec<u8>>>),
    Fetch {
        rank: usize,
        name: String,
        page: u64,
        answer: Sender<Reply>,
    },
    /// With the reason, unless all went well.
    Leave(Option<String>),
}

#[derive(Clone, Serialize, Deserialize)]
enum Letter {
    Ask { from: usize, id: u64, name: String, page: u64 },
    Answer { id: u64, reply: Reply },
    Alive,
    Left { from: usize, reason: Option<String> },
}

/// The round, the sender and its message.
type Said = (u64, usize, ByteBuf);
type Port<T> = InputHandle<u64, CapacityContainerBuilder<Vec<T>>>;
type Inbox<T> = Rc<RefCell<Vec<T>>>;

/// What the worker is given.
pub(super) struct Post {
    pub(super) orders: Receiver<Order>,
    pub(super) root: PathBuf,
    pub(super) loss: Loss,
    /// Set once rank 0 has no more questions.
    pub(super) is_over: Arc<AtomicBool>,
}

struct Dispatcher {
    post: Post,
    rank: usize,
    size: usize,
    rounds: Port<Said>,
    probe: ProbeHandle<u64>,
    heard: Inbox<Said>,
    /// Who waits for the end of the last round.
    gatherer: Option<Sender<Vec<Vec<u8>>>>,
    letters: Port<(usize, Letter)>,
    received: Inbox<Letter>,
    askers: HashMap<u64, Sender<Reply>>,
    asked: u64,
}

/// Runs until it is told to leave.
pub(super) fn work(allocator: Allocator, post: Post) {
    // The engine needs every core, so an idle worker must not spin, as it would without a clock.
    let mut worker =
        Worker::new(Config::default().idle_spin(Duration::ZERO), allocator, Some(Instant::now()));
    let (mut dispatcher, mut last_beat) = (Dispatcher::new(&mut worker, post), Instant::now());
    while dispatcher.take_orders() {
        if last_beat.elapsed() >= HEARTBEAT {
            dispatcher.send_to_others(&Letter::Alive);
            last_beat = Instant::now();
        }
        worker.step_or_park(Some(HEARTBEAT));
        dispatcher.read_letters();
        dispatcher.end_round();
    }
    // The last letters go out, and nothing waits for the processes that may be lost.
    worker.step();
    worker.installed_dataflows().into_iter().for_each(|dataflow| worker.drop_dataflow(dataflow));
}

impl Dispatcher {
    fn new(worker: &mut Worker, post: Post) -> Self {
        let (heard, received, probe) = (Inbox::default(), Inbox::default(), ProbeHandle::new());
        let (rounds, letters) = worker.dataflow::<u64, _, _>(|scope| {
            let (heard, received) = (Rc::clone(&heard), Rc::clone(&received));
            let (rounds, said) = scope.new_input::<Vec<Said>>();
            said.broadcast().map(move |said| heard.borrow_mut().push(said)).probe_with(&probe);
            let (letters, sent) = scope.new_input::<Vec<(usize, Letter)>>();
            sent.exchange(|&(to, _)| to as u64)
                .map(move |(_, letter)| received.borrow_mut().push(letter));
            (rounds, letters)
        });
        let (rank, size, askers) = (worker.index(), worker.peers(), HashMap::new());
        Self {
            post,
            rank,
            size,
            rounds,
            probe,
            heard,
            gatherer: None,
            letters,
            received,
            askers,
            asked: 0,
        }
    }

    fn send(&mut self, to: usize, letter: Letter) {
        self.letters.send((to, letter));
        // Timely holds a message back until its time is over.
        self.letters.advance_to(self.letters.time() + 1);
    }

    fn send_to_others(&mut self, letter: &Letter) {
        for to in (0..self.rank).chain(self.rank + 1..self.size) {
            self.send(to, letter.clone());
        }
    }

    /// Returns whether to go on.
    fn take_orders(&mut self) -> bool {
        while let Ok(order) = self.post.orders.try_recv() {
            match order {
                Order::Gather(message, answer) => {
                    let round = *self.rounds.time();
                    self.rounds.send((round, self.rank, message.into()));
                    self.rounds.advance_to(round + 1);
                    self.gatherer = Some(answer);
                }
                Order::Fetch { rank, name, page, answer } => {
                    self.asked += 1;
                    self.askers.insert(self.asked, answer);
                    self.send(rank, Letter::Ask { from: self.rank, id: self.asked, name, page });
                }
                Order::Leave(reason) => {
                    self.send_to_others(&Letter::Left { from: self.rank, reason });
                    return false;
                }
            }
        }
        true
    }

    fn read_letters(&mut self) {
        for letter in self.received.take() {
            match letter {
                Letter::Ask { from, id, name, page } => {
                    let reply = pages::read(&self.post.root, &name, page);
                    self.send(from, Letter::Answer { id, reply });
                }
                Letter::Answer { id, reply } => {
                    drop(self.askers.remove(&id).map(|asker| asker.send(reply)))
                }
                Letter::Left { reason: Some(reason), .. } => {
                    drop(self.post.loss.set(ClusterError::because(reason)))
                }
                Letter::Left { from: 0, .. } => self.post.is_over.store(true, Relaxed),
                Letter::Left { .. } | Letter::Alive => {}
            }
        }
    }

    fn end_round(&mut self) {
        let (next, mut heard) = (*self.rounds.time(), self.heard.borrow_mut());
        // The probe also passes a process that has left, and that said nothing.
        let is_over = !self.probe.less_than(&next)
            && heard.iter().filter(|(round, ..)| *round < next).count() == self.size;
        if let Some(gatherer) = self.gatherer.take_if(|_| is_over) {
            heard.sort_by_key(|&(round, from, _)| (round, from));
            let _ = gatherer
                .send(heard.drain(..self.size).map(|(.., message)| message.into_vec()).collect());
        }
    }
}
