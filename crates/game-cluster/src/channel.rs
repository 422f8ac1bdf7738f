//! A socket whose traffic is encrypted and authenticated.
//!
//! A frame is two messages of Noise: its length, and its bytes. The length is authenticated by
//! itself, since a reader would wait long for the rest of a frame whose length was raised.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use snow::StatelessTransportState;

pub(super) const TAG_BYTES: usize = 16;
/// A message of Noise has at most 65,535 bytes.
const LONGEST_FRAME: usize = u16::MAX as usize - TAG_BYTES;

/// One thread may send while another receives.
pub(super) struct Channel {
    pub(super) socket: TcpStream,
    keys: StatelessTransportState,
    /// The counts of messages, which are their nonces.
    sent: AtomicU64,
    received: AtomicU64,
}

impl Channel {
    pub(super) fn new(socket: TcpStream, keys: StatelessTransportState) -> Self {
        Self { socket, keys, sent: AtomicU64::new(0), received: AtomicU64::new(0) }
    }

    /// Appends the next message to `sealed`.
    pub(super) fn seal(&self, plain: &[u8], sealed: &mut Vec<u8>) -> io::Result<()> {
        let (nonce, start) = (self.sent.fetch_add(1, Relaxed), sealed.len());
        sealed.resize(start + plain.len() + TAG_BYTES, 0);
        let written = self.keys.write_message(nonce, plain, &mut sealed[start..]);
        written.map(drop).map_err(|error| io::Error::other(error.to_string()))
    }

    /// The content of the next message. One that was altered is [`ErrorKind::InvalidData`].
    pub(super) fn open(&self, sealed: &[u8]) -> io::Result<Vec<u8>> {
        let (nonce, mut plain) = (self.received.fetch_add(1, Relaxed), vec![0; sealed.len()]);
        let len = self.keys.read_message(nonce, sealed, &mut plain);
        plain.truncate(len.map_err(|_| ErrorKind::InvalidData)?);
        Ok(plain)
    }

    pub(super) fn send(&self, bytes: &[u8]) -> io::Result<()> {
        let mut sealed = Vec::new();
        for frame in bytes.chunks(LONGEST_FRAME) {
            sealed.clear();
            self.seal(&(frame.len() as u16).to_be_bytes(), &mut sealed)?;
            self.seal(frame, &mut sealed)?;
            (&self.socket).write_all(&sealed)?;
        }
        Ok(())
    }

    /// Waits for the next frame.
    pub(super) fn receive(&self) -> io::Result<Vec<u8>> {
        let len = self.receive_message(2)?;
        self.receive_message(u16::from_be_bytes([len[0], len[1]]).into())
    }

    fn receive_message(&self, len: usize) -> io::Result<Vec<u8>> {
        let mut sealed = vec![0; len + TAG_BYTES];
        (&self.socket).read_exact(&mut sealed)?;
        self.open(&sealed)
    }
}
