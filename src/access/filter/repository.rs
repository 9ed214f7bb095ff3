//! Where a repository keeps its own files, and which rules git's configuration adds there.

use std::env;
use std::error::Error;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix_config::file::{Metadata, SectionRef, includes, init};
use gix_config::path::interpolate;
use gix_config::{File, KeyRef, Source};

use super::error::UnreadableRules;
use crate::access::jail::{self, OpenError};
use crate::base::label::Label;
use crate::base::platform;

/// There may be none at `top`, and then only the user's configuration counts.
pub struct Repository<'a> {
    top: &'a Path,
    /// Its git directory, and the one that it shares with other worktrees.
    own: PathBuf,
    common: PathBuf,
}

/// The rule files that are in no checkout and count at the top, the weakest first.
pub struct Settings {
    pub ignore_files: Vec<PathBuf>,
    pub attribute_files: Vec<PathBuf>,
    pub ignores_case: bool,
}

impl<'a> Repository<'a> {
    /// In a submodule or a linked worktree, `.git` is a file that says where the real one is.
    pub fn at(top: &'a Path) -> Result<Self, Arc<UnreadableRules>> {
        let own = pointer(top, ".git", "gitdir:")?.unwrap_or_else(|| top.join(".git"));
        let common = pointer(&own, "commondir", "")?.unwrap_or_else(|| own.clone());
        Ok(Self { top, own, common })
    }

    pub fn is_linked_worktree(&self) -> bool {
        // Once the repository has moved, only the path that it had says so.
        let was_one = self.own.parent().is_some_and(|parent| parent.ends_with("worktrees"))
            && !self.own.starts_with(self.top)
            && !self.own.exists();
        self.own != self.common || was_one
    }

    pub fn settings(&self) -> Result<Settings, Arc<UnreadableRules>> {
        // Git goes by HOME on Windows too, if that is set.
        let home = env::var_os("HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let home = home.or_else(env::home_dir);
        let paths = interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
        let mut config = self.config()?;
        self.follow_includes(&mut config, paths)?;
        let user_directory = match env::var_os("XDG_CONFIG_HOME").filter(|path| !path.is_empty()) {
            Some(directory) => Some(PathBuf::from(directory)),
            None => home.as_ref().map(|home| home.join(".config")),
        };
        let files = |key: &str, default: &str, own: &str| {
            let users_file = match config.path(key) {
                Some(path) => path.interpolate(paths).ok().map(|path| self.top.join(path)),
                None => user_directory.as_ref().map(|directory| directory.join(default)),
            };
            users_file.into_iter().chain([self.common.join(own)]).collect()
        };
        Ok(Settings {
            ignore_files: files("core.excludesFile", "git/ignore", "info/exclude"),
            attribute_files: files("core.attributesFile", "git/attributes", "info/attributes"),
            ignores_case: is_set(&config, "core.ignoreCase"),
        })
    }

    /// The library can find these files by itself, but runs `git` to do so.
    fn config(&self) -> Result<File, Arc<UnreadableRules>> {
        let mut variable = |name: &str| match env::var_os(name) {
            None if name == "GIT_CONFIG_SYSTEM" => Some("/etc/gitconfig".into()),
            value => value.filter(|value| name != "XDG_CONFIG_HOME" || !value.is_empty()),
        };
        let mut config = File::default();
        for source in [Source::System, Source::Git, Source::User] {
            if let Some(path) = source.storage_location(&mut variable) {
                append(&mut config, &path, source)?;
            }
        }
        append(&mut config, &self.common.join("config"), Source::Local)?;
        if is_set(&config, "extensions.worktreeConfig") {
            append(&mut config, &self.own.join("config.worktree"), Source::Worktree)?;
        }
        if let Ok(Some(from_environment)) = File::from_env(init::Options::default()) {
            let _ = config.append(from_environment);
        }
        if let Ok(parameters) = env::var("GIT_CONFIG_PARAMETERS") {
            let _ = append_parameters(&mut config, &parameters);
        }
        Ok(config)
    }

    fn follow_includes(
        &self,
        config: &mut File,
        paths: interpolate::Context<'_>,
    ) -> Result<(), Arc<UnreadableRules>> {
        let head = first_line(&self.own.join("HEAD"), "ref:")?;
        let own = platform::ordinary(&self.own);
        let conditions = includes::conditional::Context {
            git_dir: Some(&*own).filter(|own| own.exists()),
            branch_name: head.as_deref().and_then(|branch| branch.try_into().ok()),
        };
        let includes = includes::Options::follow(paths, conditions);
        let Err(error) = config.resolve_includes(init::Options { includes, ..Default::default() })
        else {
            return Ok(());
        };
        match error.downcast_any_ref::<io::Error>() {
            Some(cause) if cause.kind() != ErrorKind::PermissionDenied => {
                let cause = Label::new(&format!("{error}: {cause}"));
                Err(UnreadableRules::new(&self.common.join("config"), cause))
            }
            _ => Ok(()),
        }
    }
}

/// A file that git could not parse has no say in what git ignores, so it is passed over.
fn append(config: &mut File, path: &Path, source: Source) -> Result<(), Arc<UnreadableRules>> {
    let Some(bytes) = read(path)? else { return Ok(()) };
    let origin = Metadata::from(source).at(path);
    if let Ok(file) = File::from_bytes_no_includes(&bytes, origin, init::Options::default()) {
        for section in file.sections() {
            let _ = append_section(config, section);
        }
    }
    Ok(())
}

/// The library follows the paths of one section in reverse, and knows an include only in one
/// letter case. So each path gets a section of its own, named as it expects.
fn append_section(config: &mut File, section: SectionRef<'_>) -> Result<(), Box<dyn Error>> {
    let header = section.header();
    let is_named = |name: &&str| header.name().eq_ignore_ascii_case(name.as_bytes());
    let Some(name) = ["include", "includeIf"].into_iter().find(is_named) else {
        config.push_section(section.to_owned())?;
        return Ok(());
    };
    for path in section.values("path") {
        let condition = header.subsection_name().map(ToOwned::to_owned);
        let mut own = config.new_section_with_meta(name, condition, section.meta().clone())?;
        own.push("path", Some(path.as_ref()))?;
    }
    Ok(())
}

/// `git -c` hands its settings to hooks and aliases as `'key'='value'`, quoted for a shell.
fn append_parameters(config: &mut File, parameters: &str) -> Result<(), Box<dyn Error>> {
    // A key with no value is true, and without its quotes would look like one with an empty value.
    let parameters = format!("{parameters} ").replace("'= ", "'=true ");
    for setting in shlex::Shlex::new(&parameters) {
        let (key, value) = setting.split_once('=').unwrap_or((&setting, "true"));
        let Some(key) = KeyRef::parse_unvalidated(key.into()) else { continue };
        let subsection = key.subsection_name.map(ToOwned::to_owned);
        config
            .new_section(key.section_name, subsection)?
            .push(key.value_name, Some(value.into()))?;
    }
    Ok(())
}

fn is_set(config: &File, key: &str) -> bool {
    matches!(config.boolean(key), Ok(Some(true)))
}

/// The directory that the file `name` in `directory` points at, after a `prefix`.
fn pointer(
    directory: &Path,
    name: &str,
    prefix: &str,
) -> Result<Option<PathBuf>, Arc<UnreadableRules>> {
    let target = first_line(&directory.join(name), prefix)?.map(|target| directory.join(target));
    Ok(target.map(|target| target.canonicalize().unwrap_or(target)))
}

/// What follows `prefix` in a file of one line.
fn first_line(path: &Path, prefix: &str) -> Result<Option<String>, Arc<UnreadableRules>> {
    let text = read(path)?.and_then(|bytes| String::from_utf8(bytes).ok());
    Ok(text.and_then(|text| Some(text.strip_prefix(prefix)?.trim().to_owned())))
}

/// What this user may not read has no say for their git either. Any other failure, such as a want
/// of descriptors, may hide rules.
fn read(path: &Path) -> Result<Option<Vec<u8>>, Arc<UnreadableRules>> {
    match jail::read_git_file(path) {
        Err(OpenError::Unreadable(cause, kind)) if kind != ErrorKind::PermissionDenied => {
            Err(UnreadableRules::new(path, *cause))
        }
        read => Ok(read.unwrap_or(None)),
    }
}
