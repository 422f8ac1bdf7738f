//! The engine as one process of several.

use std::sync::Arc;

use game_core::{Error, Meter, Solution, Tiered};

use super::{Answers, Team, Tiers};
use crate::Cluster;
use crate::cluster::Connection;
use crate::store::{Folder, Positions};

impl<'g, G: Tiered + Sync> Tiers<'g, G> {
    /// Solves the game together with the other processes of `cluster`, which make the same call.
    ///
    /// Each writes its share of the [table](Self::table), and keeps to its own limits. Rank 0 gets
    /// the solution. The others answer its questions until it drops that, and then get `None`. A
    /// process that is missing or lost is [`Error::Cluster`]; starting all again resumes.
    pub fn solve_on(self, cluster: &Cluster) -> Result<Option<Solution<'g, G>>, Error> {
        if cluster.rank() > 0 {
            let meter = &mut Meter::new(&self.limits);
            let (connection, ..) = self.do_share(cluster, meter)?;
            return connection.reporting(|| connection.serve(meter)).map(|()| None);
        }
        let answers = |meter: &mut Meter| {
            let (connection, folder, found) = self.do_share(cluster, meter)?;
            connection.reporting(|| Answers::new(&folder, found, meter))
        };
        Solution::new(self.game, &self.limits, answers).map(Some)
    }

    fn do_share(
        &self,
        cluster: &Cluster,
        meter: &mut Meter,
    ) -> Result<(Arc<Connection>, Folder, Positions), Error> {
        let root = self.folder.as_ref().ok_or_else(|| {
            Error::invalid_input("each process of a cluster needs a folder for its table; name one")
        })?;
        let fresh = self.fresh_manifest(meter)?;
        let connection = Arc::new(Connection::open(cluster, &fresh, root, meter)?);
        let folder = Folder::new(root, &fresh.fingerprint).with_peers(connection.clone());
        let team = Team(Some(connection.clone()));
        let found = connection.reporting(|| self.open_or_build(&folder, fresh, &team, meter))?;
        Ok((connection, folder, found))
    }
}
