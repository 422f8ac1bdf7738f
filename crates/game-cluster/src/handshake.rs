//! How two processes prove that they know the secret, and find whether they run the same job.
//!
//! The listener sends a greeting. Two messages of Noise follow, the dialler's first, and then each
//! side's card, encrypted. Anyone can replay the dialler's first message, so only its card proves
//! that it knows the secret.

use std::io;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use snow::{Builder, HandshakeState};

use super::channel::{Channel, TAG_BYTES};
use super::{Cluster, shortened};

const PROTOCOL: &str = "Noise_NNpsk0_25519_ChaChaPoly_SHA256";
/// Later releases must keep all up to the card's `version`, so that they can tell each other apart.
pub(super) const GREETING: &[u8; 16] = b"gamesolve noise\n";
/// A public key and a tag.
pub(super) const OPENING_BYTES: usize = 32 + TAG_BYTES;
/// What a listener answers to an opening that was not made with its secret.
pub(super) const REFUSAL: [u8; OPENING_BYTES] = [0; OPENING_BYTES];
/// Its JSON is padded with spaces.
const CARD_BYTES: usize = 2048;
pub(super) const SEALED_CARD_BYTES: usize = CARD_BYTES + TAG_BYTES;

/// What all the processes must agree on.
#[derive(Debug)]
pub struct Job<'a> {
    /// The game's name for its rules and its input.
    pub rules_id: &'a str,
    /// How a front end was asked for the game.
    pub label: serde_json::Value,
    /// A hash of how the rules behave.
    pub fingerprint: &'a str,
}

/// Who a process is, and what it runs.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Card {
    version: String,
    pub(super) rank: usize,
    processes: usize,
    /// The start of it, to show.
    rules_id: String,
    /// A hash of the whole `rules_id` and the label.
    job: [u8; 32],
    fingerprint: String,
}

impl Card {
    pub(super) fn new(cluster: &Cluster, job: &Job<'_>) -> Self {
        let whole = serde_json::json!([job.rules_id, job.label]);
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            rank: cluster.rank,
            processes: cluster.size(),
            rules_id: shortened(job.rules_id),
            job: Sha256::digest(whole.to_string()).into(),
            fingerprint: job.fingerprint.into(),
        }
    }

    pub(super) fn sealed(&self, channel: &Channel) -> io::Result<Vec<u8>> {
        let (mut plain, mut sealed) = (serde_json::to_vec(self)?, Vec::new());
        plain.resize(CARD_BYTES, b' ');
        channel.seal(&plain, &mut sealed).map(|()| sealed)
    }

    pub(super) fn open(sealed: &[u8], channel: &Channel) -> io::Result<Self> {
        Ok(serde_json::from_slice(&channel.open(sealed)?)?)
    }

    /// Why the process with `this` card cannot work with us, in words that follow its name.
    pub(super) fn difference_from(&self, ours: &Self) -> Option<String> {
        Some(if self.version != ours.version {
            format!("runs version {}, and this one {}", self.version, ours.version)
        } else if self.rules_id != ours.rules_id {
            format!(
                "solves another game or input: {:?}, and this one {:?}",
                self.rules_id, ours.rules_id
            )
        } else if self.job != ours.job {
            "was given another input, or other flags for the game".into()
        } else if self.fingerprint != ours.fingerprint {
            "has other rules or another start under the same rules_id: the fingerprints differ"
                .into()
        } else if self.processes != ours.processes {
            format!("has a list of {} hosts, and this one of {}", self.processes, ours.processes)
        } else {
            return None;
        })
    }
}

/// One side's state until both have sent their opening.
pub(super) struct Handshake(HandshakeState);

fn failed(error: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("{error}"))
}

impl Handshake {
    pub(super) fn of_dialler(secret: &[u8]) -> io::Result<Self> {
        Self::new(secret, true)
    }

    pub(super) fn of_listener(secret: &[u8]) -> io::Result<Self> {
        Self::new(secret, false)
    }

    fn new(secret: &[u8], is_dialler: bool) -> io::Result<Self> {
        let key = Sha256::digest(secret).into();
        let state = || {
            let builder = Builder::new(PROTOCOL.parse()?).prologue(GREETING)?.psk(0, &key)?;
            if is_dialler { builder.build_initiator() } else { builder.build_responder() }
        };
        state().map(Self).map_err(failed)
    }

    pub(super) fn opening(&mut self) -> io::Result<[u8; OPENING_BYTES]> {
        let mut opening = [0; OPENING_BYTES];
        self.0.write_message(&[], &mut opening).map(|_| opening).map_err(failed)
    }

    /// Whether the other side's `opening` was made with our secret.
    pub(super) fn accepts(&mut self, opening: &[u8]) -> bool {
        self.0.read_message(opening, &mut []).is_ok()
    }

    pub(super) fn into_channel(self, socket: std::net::TcpStream) -> io::Result<Channel> {
        Ok(Channel::new(socket, self.0.into_stateless_transport_mode().map_err(failed)?))
    }
}

#[cfg(test)]
mod tests {
    use super::Card;

    #[test]
    fn another_version_is_named_even_if_its_card_has_other_fields() {
        let newer: Card = serde_json::from_str(r#"{"version": "9.0.0", "novelty": 1}"#).unwrap();
        assert!(newer.difference_from(&Card::default()).unwrap().contains("version 9.0.0"));
    }
}
