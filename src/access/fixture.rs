//! A jail around a temporary directory, for the unit tests of what reads files.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::jail::{Jail, JailedPath, Lookup, Roots};

pub struct Fixture {
    pub jail: Jail,
    _directory: TempDir,
}

impl Fixture {
    pub fn new(files: &[(&str, &[u8])]) -> Self {
        let directory = TempDir::new().unwrap();
        for (name, bytes) in files {
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        let roots = Roots { root: Some(directory.path().into()), added: vec![], is_single: true };
        Self { jail: Jail::new(&roots).unwrap(), _directory: directory }
    }

    pub fn path(&self, name: &str) -> JailedPath {
        match self.jail.locate(self.jail.root().path(), Path::new(name)) {
            Lookup::Found(found) => found.place,
            other => panic!("{name}: {other:?}"),
        }
    }
}
