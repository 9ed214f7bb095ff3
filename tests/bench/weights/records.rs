//! A record is what the model chose among in one run. Labelled with the task's needs, it is what the
//! weights are fitted to, and it says what other weights would have shown.

use std::collections::HashMap;
use std::io::{self, BufRead, Read};
use std::path::Path;

use refinject::internals::fitting::{Among, COLUMNS, Choice, NAMES, Rival, worth};

use crate::measure::Figures;
use crate::regression::{Labelled, Weights};
use crate::tasks::{self, Need, Task};

/// About what a block's tags and an offer's gap mark add to the output.
const BLOCK_SIZE: u64 = 70;
const GAP_SIZE: u64 = 4;

pub struct Record<'a> {
    pub task: &'a Task,
    /// At most one of each kind: the last that the run made.
    pub choices: Vec<(Among, Labelled)>,
    passages: Vec<Rival>,
}

impl<'a> Record<'a> {
    pub fn read(task: &'a Task, path: &Path) -> io::Result<Self> {
        let mut record = Self { task, choices: Vec::new(), passages: Vec::new() };
        let bytes = std::fs::read(path)?;
        let (mut rest, mut header) = (&bytes[..], String::new());
        while rest.read_line(&mut header)? > 0 {
            let Choice { among, columns, rivals } =
                serde_json::from_str(&std::mem::take(&mut header))?;
            let mut floats = vec![0; rivals.len() * NAMES.len() * size_of::<f32>()];
            rest.read_exact(&mut floats)?;
            let features = floats.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
            let needs = record.label(among, &rivals);
            record.choices.retain(|(other, _)| *other != among);
            record.choices.push((among, Labelled { columns, features, needs }));
            if among == Among::Passages {
                record.passages = rivals;
            }
        }
        Ok(record)
    }

    /// For each need, the rivals that meet it. The first of the passages stands for none of them.
    fn label(&self, among: Among, rivals: &[Rival]) -> Vec<Vec<usize>> {
        let mut needs =
            tasks::needs(if among == Among::Links { &self.task.links } else { &self.task.places });
        if among == Among::Files {
            needs = self.task.places.keys().map(|path| (path.as_str(), None)).collect();
        }
        let mut met = Vec::from_iter(needs.iter().map(|&need| meeting(rivals, need)));
        if among == Among::Passages {
            met.iter_mut().filter(|rivals| rivals.is_empty()).for_each(|rivals| rivals.push(0));
            met.extend(needs.is_empty().then(|| vec![0]));
        }
        met.retain(|rivals| !rivals.is_empty());
        met
    }

    /// The kind of request, as the columns of the weights.
    pub fn columns(&self) -> [f32; COLUMNS] {
        let choice = self.choices.iter().find(|(among, _)| *among == Among::Passages);
        choice.map(|(_, labelled)| labelled.columns).unwrap_or_default()
    }

    /// What `weights` would show of the passages within each of `budgets`, down to the worth of `stop`.
    pub fn simulate(
        &self,
        weights: &Weights,
        stop: &[f32; COLUMNS],
        budgets: &[u64],
    ) -> Vec<Figures> {
        let choice = self.choices.iter().find(|(among, _)| *among == Among::Passages);
        let chances = choice.map(|(_, labelled)| labelled.chances(weights)).unwrap_or_default();
        let (mut offers, mut files) = (HashMap::<_, f32>::new(), HashMap::<&str, f32>::new());
        for (rival, &chance) in self.passages.iter().zip(&chances).skip(1) {
            let chance = chance * (1.0 - chances[0]);
            *offers.entry((rival.path.as_str(), rival.offer)).or_default() += chance;
            *files.entry(&rival.path).or_default() += chance;
        }
        let mut offers = Vec::from_iter(
            offers.into_iter().map(|(offer, chance)| (offer, worth(chance, offer.1.1))),
        );
        let least = stop.iter().zip(self.columns()).map(|(a, b)| a * b).sum::<f32>().exp();
        offers.retain(|(_, worth)| *worth >= least);
        offers.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let best = self
            .task
            .places
            .keys()
            .filter_map(|path| files.get(path.as_str()))
            .copied()
            .reduce(f32::max);
        let rank =
            best.map_or(usize::MAX, |best| 1 + files.values().filter(|&&it| it > best).count());
        let needs = Vec::from_iter(
            tasks::needs(&self.task.places)
                .into_iter()
                .map(|it| (it.1, meeting(&self.passages, it))),
        );
        let pack = |budget: &u64| {
            let (mut taken, mut size) =
                (HashMap::<&str, Vec<_>>::new(), self.task.piped.len() as u64);
            for &((path, offer), _) in &offers {
                let cost = offer.1 + if taken.contains_key(path) { GAP_SIZE } else { BLOCK_SIZE };
                if size + cost <= *budget {
                    size += cost;
                    taken.entry(path).or_default().push(offer);
                }
            }
            let is_taken = |it: &&Rival| {
                taken.get(it.path.as_str()).is_some_and(|all| all.contains(&it.offer))
            };
            let met = needs.iter().filter(|(run, rivals)| {
                let mut shown = rivals.iter().map(|&at| &self.passages[at]).filter(is_taken);
                match *run {
                    Some(run) => self.task.is_enough(shown.map(|it| overlap(it, run)).sum(), run),
                    None => shown.next().is_some(),
                }
            });
            Figures {
                shown: met.count() as f64 / needs.len().max(1) as f64,
                rank,
                size: size as usize,
                seconds: 0.0,
            }
        };
        budgets.iter().map(pack).collect()
    }
}

fn meeting(rivals: &[Rival], (path, run): Need) -> Vec<usize> {
    let meets = |&at: &usize| {
        rivals[at].path == path && run.is_none_or(|run| overlap(&rivals[at], run) > 0)
    };
    (0..rivals.len()).filter(meets).collect()
}

/// How many lines of a run `rival` has.
fn overlap(rival: &Rival, (first, last): (u64, u64)) -> u64 {
    rival.lines.iter().map(|own| (own.1.min(last) + 1).saturating_sub(own.0.max(first))).sum()
}
