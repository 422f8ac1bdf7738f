//! A socket to each other process, before a deadline.
//!
//! A process first dials each lower rank, and only then admits the higher ones. So one that rank 0
//! refuses never gets to turn a right one away.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::thread::sleep;
use std::time::{Duration, Instant};

use game_core::{Error, Meter};

use super::Cluster;
use super::handshake::{
    CHALLENGE_BYTES, Card, Challenge, Handshake, PROOF_BYTES, Side, as_challenge, challenge,
};

const POLL: Duration = Duration::from_millis(2);
const REDIAL: Duration = Duration::from_millis(50);
const LONGEST_DIAL: Duration = Duration::from_secs(1);
/// Once one process has met all, all have started, and the rest meet within moments.
const LONGEST_LAG: Duration = Duration::from_secs(15);
/// Past so many callers that have not proved themselves, the oldest is dropped.
const MOST_CALLERS: usize = 300;
const ANOTHER_SECRET: &str = "has another secret";

/// A socket that never blocks, and what has come of the message that is awaited.
struct Line {
    socket: TcpStream,
    received: Vec<u8>,
}

impl Line {
    fn new(socket: TcpStream) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, received: Vec::new() })
    }

    /// The next `len` bytes, once they are all there.
    fn poll(&mut self, len: usize) -> io::Result<Option<Vec<u8>>> {
        let lacking = (len - self.received.len()) as u64;
        match (&self.socket).take(lacking).read_to_end(&mut self.received) {
            Ok(_) if self.received.len() == len => Ok(Some(std::mem::take(&mut self.received))),
            Ok(_) => Err(io::Error::other("it hung up")),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }
}

struct Meeting<'a> {
    cluster: &'a Cluster,
    card: &'a Card,
    started: Instant,
    meter: &'a mut Meter,
    /// By rank, for those that have joined.
    sockets: Vec<Option<TcpStream>>,
    /// When one of those was first seen to have begun the run.
    begun: Option<Instant>,
}

/// The sockets by rank, with none for this process.
pub(super) fn connect(
    cluster: &Cluster,
    card: &Card,
    meter: &mut Meter,
) -> Result<Vec<Option<TcpStream>>, Error> {
    let address = &cluster.hosts[cluster.rank];
    let listener = TcpListener::bind(address)
        .and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
    let listener = listener.map_err(|error| {
        Error::invalid_input(format!(
            "cannot listen on {address}, the address of rank {}: {error}; check that it is this machine's, and that the port is free",
            cluster.rank
        ))
    })?;
    meter.stage("waiting for processes:", cluster.hosts.len() as u64 - 1);
    let sockets = cluster.hosts.iter().map(|_| None).collect();
    let mut meeting =
        Meeting { cluster, card, started: Instant::now(), meter, sockets, begun: None };
    for rank in 0..cluster.rank {
        meeting.sockets[rank] = Some(meeting.dial(rank)?);
    }
    meeting.admit(&listener)?;
    Ok(meeting.sockets)
}

/// Why one try at dialling failed.
enum Miss {
    /// The next may succeed.
    ForNow(io::Error),
    ForGood(Error),
}

impl From<io::Error> for Miss {
    fn from(error: io::Error) -> Self {
        Self::ForNow(error)
    }
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self::ForGood(error)
    }
}

impl Meeting<'_> {
    /// Returns until when it has waited, if it is time to give up.
    fn pause(&mut self, time: Duration) -> Result<Option<String>, Error> {
        sleep(time);
        self.meter.check()?;
        for (rank, socket) in self.sockets.iter().enumerate() {
            match socket.as_ref().map(|socket| socket.peek(&mut [0]).map_err(|error| error.kind()))
            {
                None | Some(Err(ErrorKind::WouldBlock | ErrorKind::Interrupted)) => {}
                Some(Ok(1..)) => drop(self.begun.get_or_insert_with(Instant::now)),
                Some(_) => return Ok(Some(format!("before {} left", self.cluster.name_of(rank)))),
            }
        }
        if self.begun.is_some_and(|begun| begun.elapsed() >= LONGEST_LAG) {
            return Ok(Some("when the others began".into()));
        }
        let timeout = self.cluster.connect_timeout;
        Ok((self.started.elapsed() >= timeout).then(|| format!("within {timeout:?}")))
    }

    fn absent(&self, ranks: &[usize], until: &str, clue: Option<String>) -> Error {
        let names: Vec<_> = ranks.iter().map(|&rank| self.cluster.name_of(rank)).collect();
        Error::cluster(format!(
            "{} did not join {until}{}; start every process, with the same secret, game and hosts",
            names.join(" and "),
            clue.map_or(String::new(), |clue| format!(": {clue}"))
        ))
    }

    fn dial(&mut self, rank: usize) -> Result<TcpStream, Error> {
        loop {
            let miss = match self.try_to_dial(rank) {
                Ok(socket) => return Ok(socket),
                Err(Miss::ForGood(error)) => return Err(error),
                Err(Miss::ForNow(error)) => error,
            };
            if let Some(until) = self.pause(REDIAL)? {
                return Err(self.absent(&[rank], &until, Some(miss.to_string())));
            }
        }
    }

    fn try_to_dial(&mut self, rank: usize) -> Result<TcpStream, Miss> {
        let mut socket = Err(io::Error::other("its name has no address"));
        for address in self.cluster.hosts[rank].to_socket_addrs()? {
            socket = socket.or_else(|_| TcpStream::connect_timeout(&address, LONGEST_DIAL));
        }
        let mut line = Line::new(socket?)?;
        // Dialling a free port of this machine can connect a socket to itself.
        if line.socket.local_addr()? == line.socket.peer_addr()? {
            return Err(io::Error::from(ErrorKind::ConnectionRefused).into());
        }
        let theirs = as_challenge(&self.receive(&mut line, CHALLENGE_BYTES)?)
            .ok_or_else(|| io::Error::other("another program has its port"))?;
        let ours = challenge()?;
        let handshake = Handshake { secret: &self.cluster.secret, challenges: [ours, theirs] };
        line.socket.write_all(&[&ours[..], &handshake.proof(Side::Dialler, self.card)].concat())?;
        let difference =
            match handshake.open(Side::Listener, &self.receive(&mut line, PROOF_BYTES)?) {
                None => Some(ANOTHER_SECRET.into()),
                Some(card) => card.difference_from(self.card).or_else(|| {
                    (card.rank != rank).then(|| format!("says that it has rank {}", card.rank))
                }),
            };
        let Some(difference) = difference else { return Ok(line.socket) };
        Err(Miss::ForGood(Error::invalid_input(format!(
            "this process was refused, since {} {difference}; start all with the same program, secret, game and hosts",
            self.cluster.name_of(rank)
        ))))
    }

    fn receive(&mut self, line: &mut Line, len: usize) -> Result<Vec<u8>, Miss> {
        loop {
            if let Some(bytes) = line.poll(len)? {
                return Ok(bytes);
            }
            if self.pause(POLL)?.is_some() {
                return Err(io::Error::other("it does not answer").into());
            }
        }
    }

    /// Fills the places of the higher ranks. Nothing that a caller does is an error.
    fn admit(&mut self, listener: &TcpListener) -> Result<(), Error> {
        let (mut callers, mut last_refusal) = (VecDeque::<(Line, Challenge)>::new(), None);
        loop {
            for socket in listener.incoming().map_while(Result::ok).take(MOST_CALLERS / 4) {
                let ours = challenge()?;
                let line =
                    Line::new(socket).ok().filter(|line| (&line.socket).write_all(&ours).is_ok());
                callers.extend(line.map(|line| (line, ours)));
            }
            callers.drain(..callers.len().saturating_sub(MOST_CALLERS));
            for (mut line, ours) in std::mem::take(&mut callers) {
                match line.poll(CHALLENGE_BYTES + PROOF_BYTES) {
                    Ok(None) => callers.push_back((line, ours)),
                    Ok(Some(message)) => match self.judge(&line.socket, ours, &message) {
                        Some(Ok(rank)) => self.sockets[rank] = Some(line.socket),
                        Some(Err(why)) => {
                            last_refusal = Some(format!("a process was refused, since it {why}"))
                        }
                        None => {}
                    },
                    Err(_) => {}
                }
            }
            let higher = self.cluster.rank + 1..self.sockets.len();
            let absent: Vec<_> = higher.filter(|&rank| self.sockets[rank].is_none()).collect();
            if absent.is_empty() {
                return Ok(());
            }
            if let Some(until) = self.pause(POLL)? {
                return Err(self.absent(&absent, &until, last_refusal));
            }
        }
    }

    /// Answers a caller's `message`. Gives its rank, or why it is refused, or `None` for a stray.
    fn judge(
        &self,
        mut socket: &TcpStream,
        ours: Challenge,
        message: &[u8],
    ) -> Option<Result<usize, String>> {
        let (theirs, proof) = message.split_at(CHALLENGE_BYTES);
        let handshake =
            Handshake { secret: &self.cluster.secret, challenges: [as_challenge(theirs)?, ours] };
        let Some(card) = handshake.open(Side::Dialler, proof) else {
            socket.write_all(&[0; PROOF_BYTES]).ok()?;
            return Some(Err(ANOTHER_SECRET.into()));
        };
        socket.write_all(&handshake.proof(Side::Listener, self.card)).ok()?;
        let is_awaited = (self.cluster.rank + 1..self.cluster.hosts.len()).contains(&card.rank);
        match card.difference_from(self.card) {
            Some(difference) => Some(Err(difference)),
            None => is_awaited.then_some(Ok(card.rank)),
        }
    }
}
