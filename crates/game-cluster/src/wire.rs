//! A channel that never fails, as far as timely can tell.
//!
//! Timely panics on a socket's error, and waits for ever on its silence. A wire notes either as the
//! run's failure, and gives timely an orderly end of the stream.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use game_core::Error;
use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::networking::MessageHeader;

use super::channel::Channel;
use crate::error::ClusterError;

/// A process that says nothing for so long is lost. A live one says something every second.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);

/// The first thing that went wrong with another process.
pub(super) type Loss = Arc<OnceLock<Error>>;

pub(super) struct Wire {
    channel: Arc<Channel>,
    /// Of the process at the other end.
    name: String,
    loss: Loss,
    /// Timely gets only whole messages, so that the end can follow at any time.
    received: Vec<u8>,
    /// The part of `received` that is a whole message, and that timely has yet to read.
    ready: std::ops::Range<usize>,
    has_ended: bool,
}

impl Wire {
    pub(super) fn new(channel: Arc<Channel>, name: String, loss: Loss) -> io::Result<Self> {
        channel.socket.set_read_timeout(Some(LONGEST_SILENCE))?;
        Ok(Self { channel, name, loss, received: Vec::new(), ready: 0..0, has_ended: false })
    }

    fn lose(&self, error: &io::Error) {
        let how = match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                format!("has been silent for {LONGEST_SILENCE:?}")
            }
            ErrorKind::InvalidData => {
                "is lost: its traffic was altered on the way; check the network".into()
            }
            ErrorKind::UnexpectedEof => "is gone: its connection closed".into(),
            _ => format!("is gone: {error}"),
        };
        let _ = self.loss.set(ClusterError::because(format!("{} {how}", self.name)));
    }

    fn await_message(&mut self) -> io::Result<MessageHeader> {
        loop {
            if let Some(header) = MessageHeader::try_read(&self.received[self.ready.end..]) {
                return Ok(header);
            }
            self.received.drain(..self.ready.end);
            self.ready = 0..0;
            self.received.extend(self.channel.receive()?);
        }
    }
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.is_empty() && !self.has_ended {
            // A message without content ends a stream.
            let end = MessageHeader {
                channel: 0,
                source: 0,
                target_lower: 0,
                target_upper: 0,
                length: 0,
                seqno: 0,
            };
            let header = match self.await_message() {
                Ok(header) => header,
                Err(error) => {
                    self.lose(&error);
                    self.received.truncate(self.ready.end);
                    end.write_to(&mut self.received).map(|()| end)?
                }
            };
            self.ready.end += header.required_bytes();
            self.has_ended = header.length == 0;
        }
        let len = (&self.received[self.ready.clone()]).read(buffer)?;
        self.ready.start += len;
        Ok(len)
    }
}

/// If writing fails, then so does reading, once it has had the other side's last words.
impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.channel.send(bytes).is_err() {
            let _ = self.channel.socket.shutdown(Shutdown::Both);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Wire {
    fn try_clone(&self) -> io::Result<Self> {
        Self::new(Arc::clone(&self.channel), self.name.clone(), Arc::clone(&self.loss))
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.channel.socket.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        let _ = self.channel.socket.shutdown(how);
        Ok(())
    }
}
