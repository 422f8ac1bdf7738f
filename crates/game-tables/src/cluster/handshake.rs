//! How two processes prove that they know the secret, and find whether they run the same job.
//!
//! The listener sends a challenge. The dialler sends its own and its card, with a tag over both
//! challenges and the card. Only if that is right does the listener send its card and tag, so a
//! stranger learns nothing from which to guess the secret.

use game_core::Error;
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Cluster, shortened};
use crate::store::Manifest;

/// Later releases must keep all up to the card's `version`, so that they can tell each other apart.
const MARK: &[u8; 16] = b"gamesolve tiers\n";
pub(super) const CHALLENGE_BYTES: usize = MARK.len() + 32;
/// Its JSON is padded with spaces.
const CARD_BYTES: usize = 2048;
pub(super) const PROOF_BYTES: usize = CARD_BYTES + 32;

pub(super) type Challenge = [u8; CHALLENGE_BYTES];

pub(super) fn challenge() -> Result<Challenge, Error> {
    let mut challenge = [0; CHALLENGE_BYTES];
    let (mark, random) = challenge.split_at_mut(MARK.len());
    mark.copy_from_slice(MARK);
    getrandom::fill(random)
        .map_err(|error| Error::cluster(format!("cannot get random bytes: {error}")))?;
    Ok(challenge)
}

pub(super) fn as_challenge(bytes: &[u8]) -> Option<Challenge> {
    bytes.try_into().ok().filter(|_| bytes.starts_with(MARK))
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
    pub(super) fn new(cluster: &Cluster, manifest: &Manifest) -> Self {
        let job = serde_json::json!([manifest.rules_id, manifest.label]);
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            rank: cluster.rank,
            processes: cluster.hosts.len(),
            rules_id: shortened(&manifest.rules_id),
            job: Sha256::digest(job.to_string()).into(),
            fingerprint: manifest.fingerprint.clone(),
        }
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

#[derive(Clone, Copy)]
pub(super) enum Side {
    Dialler,
    Listener,
}

pub(super) struct Handshake<'a> {
    pub(super) secret: &'a [u8],
    /// The dialler's and the listener's.
    pub(super) challenges: [Challenge; 2],
}

impl Handshake<'_> {
    /// It covers the `side`, so that a proof cannot be sent back.
    fn tag(&self, side: Side, card: &[u8]) -> Hmac<Sha256> {
        let tag =
            Hmac::<Sha256>::new_from_slice(self.secret).expect("HMAC takes a key of any length");
        tag.chain_update([side as u8])
            .chain_update(self.challenges.as_flattened())
            .chain_update(card)
    }

    pub(super) fn proof(&self, side: Side, card: &Card) -> Vec<u8> {
        let mut proof = serde_json::json!(card).to_string().into_bytes();
        proof.resize(CARD_BYTES, b' ');
        proof.extend(self.tag(side, &proof).finalize().into_bytes());
        proof
    }

    /// The card in a `proof` from that `side`, if it was made with our secret.
    pub(super) fn open(&self, side: Side, proof: &[u8]) -> Option<Card> {
        let (card, tag) = proof.split_at_checked(CARD_BYTES)?;
        self.tag(side, card).verify_slice(tag).ok()?;
        serde_json::from_slice(card).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::{Card, Handshake, Side, challenge};

    #[test]
    fn a_proof_holds_for_one_secret_side_and_pair_of_challenges() {
        let fresh = || [challenge().unwrap(), challenge().unwrap()];
        let ours = Handshake { secret: b"ours", challenges: fresh() };
        let card = Card { rules_id: "\0".repeat(100), job: [255; 32], ..Card::default() };
        let mut proof = ours.proof(Side::Dialler, &card);
        assert_eq!(ours.open(Side::Dialler, &proof).unwrap().difference_from(&card), None);
        assert!(ours.open(Side::Listener, &proof).is_none());
        assert!(Handshake { secret: b"theirs", ..ours }.open(Side::Dialler, &proof).is_none());
        assert!(Handshake { challenges: fresh(), ..ours }.open(Side::Dialler, &proof).is_none());
        proof[2000] = b'\n';
        assert!(ours.open(Side::Dialler, &proof).is_none());
    }

    #[test]
    fn another_version_is_named_even_if_its_card_has_other_fields() {
        let newer: Card = serde_json::from_str(r#"{"version": "9.0.0", "novelty": 1}"#).unwrap();
        assert!(newer.difference_from(&Card::default()).unwrap().contains("version 9.0.0"));
    }
}
