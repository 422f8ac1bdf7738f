//! A channel to each other process, before a deadline.
//!
//! A process first dials each lower rank, and only then admits the higher ones. So one that rank 0
//! refuses never gets to turn a right one away.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::thread::sleep;
use std::time::{Duration, Instant};

use game_core::{Error, Meter};

use super::Cluster;
use super::channel::Channel;
use super::handshake::{Card, GREETING, Handshake, OPENING_BYTES, REFUSAL, SEALED_CARD_BYTES};
use crate::error::ClusterError;

const POLL: Duration = Duration::from_millis(2);
const REDIAL: Duration = Duration::from_millis(50);
const LONGEST_DIAL: Duration = Duration::from_secs(1);
/// Once one process has met all, all have started, and the rest meet within moments.
const LONGEST_LAG: Duration = Duration::from_secs(15);
/// Past so many callers that have not proved themselves, the oldest is dropped.
const MOST_CALLERS: usize = 300;
const ANOTHER_SECRET: &str = "has another secret";
/// A refusal cannot be authenticated, and a byte that was altered on the way earns one too.
const REFUSALS_BELIEVED: u32 = 3;

/// What has come of the message that is awaited.
#[derive(Default)]
struct Partial(Vec<u8>);

impl Partial {
    /// The next `len` bytes of a socket that never blocks, once they are all there.
    fn poll(&mut self, socket: &TcpStream, len: usize) -> io::Result<Option<Vec<u8>>> {
        match socket.take((len - self.0.len()) as u64).read_to_end(&mut self.0) {
            Ok(_) if self.0.len() == len => Ok(Some(std::mem::take(&mut self.0))),
            Ok(_) => Err(io::Error::other("it hung up")),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }
}

fn unblocked(socket: TcpStream) -> io::Result<TcpStream> {
    socket.set_nodelay(true)?;
    socket.set_nonblocking(true).map(|()| socket)
}

/// How far the handshake with a caller has come.
enum Caller {
    Greeted(TcpStream, Partial),
    Answered(Channel, Partial),
    Admitted(usize, Channel),
    Refused(String),
}

struct Meeting<'a> {
    cluster: &'a Cluster,
    card: &'a Card,
    started: Instant,
    meter: &'a mut Meter,
    /// By rank, for those that have joined.
    channels: Vec<Option<Channel>>,
    /// When one of those was first seen to have begun the run.
    begun: Option<Instant>,
}

/// The channels by rank, with none for this process.
pub(super) fn connect(
    cluster: &Cluster,
    card: &Card,
    meter: &mut Meter,
) -> Result<Vec<Option<Channel>>, Error> {
    require_reachable(cluster, |host| {
        host.to_socket_addrs().into_iter().flatten().map(|address| address.ip()).collect()
    })?;
    let address = &cluster.hosts[cluster.rank];
    let listener = TcpListener::bind(address)
        .and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
    let listener = listener.map_err(|error| {
        Error::invalid_input(format!(
            "cannot listen on {address}, the address of rank {}: {error}; check that it is this machine's, and that the port is free",
            cluster.rank
        ))
    })?;
    meter.stage("waiting for processes:", cluster.size() as u64 - 1);
    let channels = cluster.hosts.iter().map(|_| None).collect();
    let mut meeting =
        Meeting { cluster, card, started: Instant::now(), meter, channels, begun: None };
    for rank in 0..cluster.rank {
        meeting.channels[rank] = Some(meeting.dial(rank)?);
    }
    meeting.admit(&listener)?;
    Ok(meeting.channels)
}

/// Refuses to listen on a loopback address for a process that is on another machine.
fn require_reachable(
    cluster: &Cluster,
    resolve: impl Fn(&str) -> Vec<IpAddr>,
) -> Result<(), Error> {
    let own = &cluster.hosts[cluster.rank];
    let Some(loopback) = resolve(own).into_iter().next().filter(IpAddr::is_loopback) else {
        return Ok(());
    };
    let is_elsewhere = |host: &&String| resolve(host).first().is_some_and(|ip| !ip.is_loopback());
    cluster.hosts.iter().find(is_elsewhere).map_or(Ok(()), |other| {
        Err(Error::invalid_input(format!(
            "{own} is the loopback address {loopback} on this machine, so {other} cannot reach it; list this machine by its address on the network, or correct its name in /etc/hosts"
        )))
    })
}

/// Why one try at dialling failed.
enum Miss {
    /// The next may succeed.
    ForNow(io::Error),
    /// The listener says that it has another secret.
    Refusal,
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
        for (rank, channel) in self.channels.iter().enumerate() {
            let peeked = channel.as_ref().map(|channel| channel.socket.peek(&mut [0]));
            match peeked.map(|peeked| peeked.map_err(|error| error.kind())) {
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
        ClusterError::because(format!(
            "{} did not join {until}{}; start every process, with the same secret, game and hosts",
            names.join(" and "),
            clue.map_or(String::new(), |clue| format!(": {clue}"))
        ))
    }

    fn refused_by(&self, rank: usize, difference: &str) -> Error {
        Error::invalid_input(format!(
            "this process was refused, since {} {difference}; start all with the same program, secret, game and hosts",
            self.cluster.name_of(rank)
        ))
    }

    fn dial(&mut self, rank: usize) -> Result<Channel, Error> {
        let mut refusals = 0;
        loop {
            let clue = match self.try_to_dial(rank) {
                Ok(channel) => return Ok(channel),
                Err(Miss::ForGood(error)) => return Err(error),
                Err(Miss::ForNow(error)) if error.kind() == ErrorKind::InvalidData => {
                    "its traffic was altered on the way".into()
                }
                Err(Miss::ForNow(error)) => error.to_string(),
                Err(Miss::Refusal) => {
                    refusals += 1;
                    format!("it {ANOTHER_SECRET}")
                }
            };
            if refusals == REFUSALS_BELIEVED {
                return Err(self.refused_by(rank, ANOTHER_SECRET));
            }
            if let Some(until) = self.pause(REDIAL)? {
                return Err(self.absent(&[rank], &until, Some(clue)));
            }
        }
    }

    fn try_to_dial(&mut self, rank: usize) -> Result<Channel, Miss> {
        let mut socket = Err(io::Error::other("its name has no address"));
        for address in self.cluster.hosts[rank].to_socket_addrs()? {
            socket = socket.or_else(|_| TcpStream::connect_timeout(&address, LONGEST_DIAL));
        }
        let mut socket = unblocked(socket?)?;
        // Dialling a free port of this machine can connect a socket to itself.
        if socket.local_addr()? == socket.peer_addr()? {
            return Err(io::Error::from(ErrorKind::ConnectionRefused).into());
        }
        if self.receive(&socket, GREETING.len())? != GREETING {
            return Err(io::Error::other("another program or version has its port").into());
        }
        let mut handshake = Handshake::of_dialler(&self.cluster.secret)?;
        socket.write_all(&handshake.opening()?)?;
        match self.receive(&socket, OPENING_BYTES)? {
            opening if opening == REFUSAL => return Err(Miss::Refusal),
            opening if handshake.accepts(&opening) => {}
            _ => return Err(io::Error::from(ErrorKind::InvalidData).into()),
        }
        let channel = handshake.into_channel(socket)?;
        (&channel.socket).write_all(&self.card.sealed(&channel)?)?;
        // The listener counts this process in by now, and so would not take a second try.
        let card = Card::open(&self.receive(&channel.socket, SEALED_CARD_BYTES)?, &channel);
        let card = card.map_err(|_| {
            let name = self.cluster.name_of(rank);
            ClusterError::because(format!(
                "the traffic of {name} was altered on the way; check the network"
            ))
        })?;
        let difference = card.difference_from(self.card).or_else(|| {
            (card.rank != rank).then(|| format!("says that it has rank {}", card.rank))
        });
        difference.map_or(Ok(channel), |difference| Err(self.refused_by(rank, &difference).into()))
    }

    fn receive(&mut self, socket: &TcpStream, len: usize) -> Result<Vec<u8>, Miss> {
        let mut partial = Partial::default();
        loop {
            if let Some(bytes) = partial.poll(socket, len)? {
                return Ok(bytes);
            }
            if self.pause(POLL)?.is_some() {
                return Err(io::Error::other("it does not answer").into());
            }
        }
    }

    /// Fills the places of the higher ranks. Nothing that a caller does is an error.
    fn admit(&mut self, listener: &TcpListener) -> Result<(), Error> {
        let (mut callers, mut last_refusal) = (VecDeque::new(), None);
        loop {
            for socket in listener.incoming().map_while(Result::ok).take(MOST_CALLERS / 4) {
                let greeted = unblocked(socket).and_then(|mut socket| {
                    socket.write_all(GREETING)?;
                    Ok(Caller::Greeted(socket, Partial::default()))
                });
                callers.extend(greeted);
            }
            callers.drain(..callers.len().saturating_sub(MOST_CALLERS));
            for caller in std::mem::take(&mut callers) {
                match self.advance(caller) {
                    Ok(Caller::Admitted(rank, channel)) => self.channels[rank] = Some(channel),
                    Ok(Caller::Refused(why)) => {
                        last_refusal = Some(format!("a process was refused, since it {why}"))
                    }
                    waiting => callers.extend(waiting),
                }
            }
            let absent: Vec<_> =
                self.higher_ranks().filter(|&rank| self.channels[rank].is_none()).collect();
            if absent.is_empty() {
                return Ok(());
            }
            if let Some(until) = self.pause(POLL)? {
                return Err(self.absent(&absent, &until, last_refusal));
            }
        }
    }

    fn higher_ranks(&self) -> std::ops::Range<usize> {
        self.cluster.rank + 1..self.cluster.size()
    }

    /// Answers what `caller` has sent since the last look. An error is a stray.
    fn advance(&self, caller: Caller) -> io::Result<Caller> {
        match caller {
            Caller::Greeted(mut socket, mut partial) => {
                let Some(opening) = partial.poll(&socket, OPENING_BYTES)? else {
                    return Ok(Caller::Greeted(socket, partial));
                };
                let mut handshake = Handshake::of_listener(&self.cluster.secret)?;
                if !handshake.accepts(&opening) {
                    socket.write_all(&REFUSAL)?;
                    return Ok(Caller::Refused(ANOTHER_SECRET.into()));
                }
                socket.write_all(&handshake.opening()?)?;
                Ok(Caller::Answered(handshake.into_channel(socket)?, partial))
            }
            Caller::Answered(channel, mut partial) => {
                let Some(sealed) = partial.poll(&channel.socket, SEALED_CARD_BYTES)? else {
                    return Ok(Caller::Answered(channel, partial));
                };
                let card = Card::open(&sealed, &channel)?;
                (&channel.socket).write_all(&self.card.sealed(&channel)?)?;
                Ok(match card.difference_from(self.card) {
                    Some(difference) => Caller::Refused(difference),
                    None if self.higher_ranks().contains(&card.rank) => {
                        Caller::Admitted(card.rank, channel)
                    }
                    None => Caller::Refused(format!("says that it has rank {}", card.rank)),
                })
            }
            settled => Ok(settled),
        }
    }
}

#[test]
fn a_name_that_is_loopback_only_here_is_refused() {
    let check = |addresses: [&'static str; 2]| {
        let cluster = Cluster::new(["node1:7000", "node2:7000"], 0, "s".repeat(32)).unwrap();
        require_reachable(&cluster, |host| {
            addresses[usize::from(host == "node2:7000")].parse().into_iter().collect()
        })
    };
    let error = check(["127.0.1.1", "192.0.2.2"]).unwrap_err().to_string();
    assert!(error.starts_with("node1:7000 is the loopback address 127.0.1.1"), "{error}");
    for addresses in [["127.0.1.1", "::1"], ["192.0.2.1", "192.0.2.2"], ["127.0.0.1", "unknown"]] {
        assert_eq!(check(addresses), Ok(()));
    }
}
