//! The engine as one process of several.

use std::sync::Arc;

use game_core::{Error, Meter, Solution, Tiered};

use super::member::Member;
use super::{Answers, Team, Tiers};
use crate::Cluster;
use crate::store::{Folder, Positions};

impl<'g, G: Tiered + Sync> Tiers<'g, G> {
    /// Solves the game together with the other processes of `cluster`, which make the same call.
    ///
    /// Each writes its share of the [table](Self::table), and keeps to its own limits. Rank 0 gets
    /// the solution. The others answer its questions until it drops that, and then get `None`. A
    /// process that is missing or lost is a [`ClusterError`](crate::ClusterError); starting all again resumes.
    ///
    /// ```no_run
    /// # use game_core::Tiered;
    /// # use game_tables::{Cluster, Tiers};
    /// # fn run(game: impl Tiered + Sync, rank: usize) -> Result<(), Box<dyn std::error::Error>> {
    /// let hosts = ["node1:7000", "node2:7000", "node3:7000"];
    /// let cluster = Cluster::new(hosts, rank, std::env::var("GAMESOLVE_SECRET")?)?;
    /// if let Some(solution) = Tiers::new(&game).table("table").solve_on(&cluster)? {
    ///     println!("{:?}", solution.value());
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub fn solve_on(self, cluster: &Cluster) -> Result<Option<Solution<'g, G>>, Error> {
        if cluster.rank() > 0 {
            let meter = &mut Meter::new(&self.limits);
            let (member, ..) = self.do_share(cluster, meter)?;
            return member.connection.reporting(|| member.connection.serve(meter)).map(|()| None);
        }
        let answers = |meter: &mut Meter| {
            let (member, folder, found) = self.do_share(cluster, meter)?;
            member.connection.reporting(|| Answers::new(&folder, found, meter))
        };
        Solution::new(self.game, &self.limits, answers).map(Some)
    }

    fn do_share(
        &self,
        cluster: &Cluster,
        meter: &mut Meter,
    ) -> Result<(Arc<Member>, Folder, Positions), Error> {
        let root = self.folder.as_ref().ok_or_else(|| {
            Error::invalid_input("each process of a cluster needs a folder for its table; name one")
        })?;
        let fresh = self.fresh_manifest(meter)?;
        let member = Arc::new(Member::join(cluster, &fresh, root, meter)?);
        let folder = Folder::new(root, &fresh.fingerprint).with_peers(member.clone());
        let team = Team(Some(member.clone()));
        let found =
            member.connection.reporting(|| self.open_or_build(&folder, fresh, &team, meter))?;
        Ok((member, folder, found))
    }
}
