//! A cloud assembly: the directory that `cdk synth` writes.

mod manifest;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use holdfast_template::{Inputs, MAX_DEPTH, Template, Value};

use self::manifest::{Assets, Entry, Kind, Manifest, Metadata, damaged};
use super::error::MAX_STACKS;
use super::{Error, StackPath, order};

const MANIFEST: &str = "manifest.json";

/// Whether the path stands for a cloud assembly, and not for one template.
pub fn is_assembly(path: &Path) -> bool {
    path.is_dir() || path.ends_with(MANIFEST)
}

/// A top-level stack, as an assembly describes it. The default describes nothing.
#[derive(Default)]
pub(super) struct Artifact {
    pub(super) path: StackPath,
    pub(super) name: Option<String>,
    pub(super) environment: Option<String>,
    /// The construct that holds its resources, such as `Prod/Data/`.
    pub(super) scope: String,
    parameters: BTreeMap<String, String>,
    /// Local files, by the last segment of the key that they get in S3.
    assets: HashMap<String, PathBuf>,
    /// The construct paths with each logical id, in this stack and in those nested in it.
    constructs: HashMap<String, Vec<String>>,
}

/// The top-level stacks of an assembly and of its stages, each with its template's file, in the order of deployment.
pub(super) fn artifacts(path: &Path) -> Result<Vec<(PathBuf, Artifact)>, Error> {
    let file = if path.is_dir() { path.join(MANIFEST) } else { path.into() };
    if path.is_dir() && !file.exists() {
        return Err(Error::NoManifest(path.into()));
    }
    let mut reader = Reader::default();
    reader.assembly(&file, 0)?;
    if reader.stacks.is_empty() {
        return Err(damaged(&file, "it lists no stack"));
    }
    assign_paths(&mut reader.stacks).map_err(|cause| damaged(&file, cause))?;
    Ok(reader.stacks)
}

/// What lies beside one template of an assembly, so that its nested stacks are found when it is passed alone.
pub(super) fn beside(template: &Path) -> Result<Artifact, Error> {
    let stem = template.file_name().and_then(|name| name.to_str()?.strip_suffix(".template.json"));
    let file = stem.map(|stem| template.with_file_name(format!("{stem}.assets.json"))).filter(|file| file.is_file());
    Ok(Artifact { assets: file.as_deref().map(assets).transpose()?.unwrap_or_default(), ..Artifact::default() })
}

/// The construct that holds a nested stack's resources.
/// The stack `App/Data` is made by the resource `App/Data.NestedStack/Data.NestedStackResource`.
pub(super) fn nested_scope(resource_path: &str) -> String {
    resource_path.rsplit_once(".NestedStack/").map(|(scope, _)| format!("{scope}/")).unwrap_or_default()
}

impl Artifact {
    pub(super) fn at(path: StackPath) -> Self {
        Self { path, ..Self::default() }
    }

    /// The inputs, with what the assembly knows in their gaps. Its environment wins, as it does in `cdk deploy`.
    pub(super) fn complete(&self, inputs: &Inputs) -> Inputs {
        let mut inputs = inputs.clone();
        inputs.parameters = self.parameters.clone().into_iter().chain(inputs.parameters).collect();
        let place = self.environment.as_deref().and_then(|it| it.strip_prefix("aws://")?.split_once('/'));
        let (account, region) = place.unzip();
        let known = [
            ("AWS::StackName", self.name.as_deref()),
            ("AWS::AccountId", account.filter(|it| *it != "unknown-account")),
            ("AWS::Region", region.filter(|it| *it != "unknown-region")),
        ];
        inputs.pseudo_parameters.extend(known.into_iter().filter_map(|(name, it)| Some((name.into(), it?.into()))));
        inputs
    }

    /// The local file that is uploaded to a URL. Only the URL's end is known before a deployment.
    pub(super) fn asset(&self, url: &Value) -> Option<&Path> {
        self.assets.get(last_segment(url.parts().last()?.as_text()?)).map(PathBuf::as_path)
    }

    /// The construct path of each resource of a template whose constructs are under `scope`.
    pub(super) fn construct_paths(&self, scope: &str, template: &Template) -> HashMap<String, String> {
        let paths = template.resources().filter_map(|resource| {
            let candidates = self.constructs.get(resource.logical_id())?.iter().filter(|it| it.starts_with(scope));
            // A longer path with the same id is in a stack that is nested further.
            Some((resource.logical_id().into(), candidates.min_by_key(|path| path.len())?.clone()))
        });
        paths.collect()
    }
}

#[derive(Default)]
struct Reader {
    stacks: Vec<(PathBuf, Artifact)>,
    manifests: HashSet<PathBuf>,
}

impl Reader {
    fn assembly(&mut self, file: &Path, depth: usize) -> Result<(), Error> {
        let manifest: Manifest = manifest::read(file)?;
        if depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        if !self.manifests.insert(file.canonicalize().unwrap_or_else(|_| file.into())) {
            return Err(damaged(file, "it is reached twice, as a stage of itself or of two others"));
        }
        if !manifest.missing.is_empty() {
            return Err(damaged(file, "the app's context lookups were not made, so its templates hold dummy values"));
        }
        let entries = Vec::from_iter(&manifest.artifacts);
        let indices: HashMap<_, _> = manifest.artifacts.keys().zip(0..).collect();
        let needed = |entry: &Entry| entry.dependencies.iter().filter_map(|id| indices.get(id).copied()).collect();
        for index in order::dependencies_first(&Vec::from_iter(manifest.artifacts.values().map(needed))) {
            let (id, entry) = entries[index];
            match entry.kind {
                Kind::Stack if self.stacks.len() >= MAX_STACKS => return Err(Error::TooLarge),
                Kind::Stack => {
                    let template = required(file, id, "templateFile", entry.properties.template_file.as_deref())?;
                    self.stacks.push((template, artifact(file, &manifest, id, entry)?));
                }
                Kind::Stage => {
                    let directory = required(file, id, "directoryName", entry.properties.directory_name.as_deref())?;
                    self.assembly(&directory.join(MANIFEST), depth + 1)?;
                }
                Kind::Assets | Kind::Other => {}
            }
        }
        Ok(())
    }
}

fn artifact(file: &Path, manifest: &Manifest, id: &str, entry: &Entry) -> Result<Artifact, Error> {
    let mut artifact = Artifact {
        name: Some(entry.properties.stack_name.as_deref().unwrap_or(id).into()),
        environment: entry.environment.clone(),
        parameters: entry.properties.parameters.clone(),
        // A display name may end in the stack's name, as in `Prod/Data (Prod-Data)`.
        scope: entry.display_name.as_deref().and_then(|it| it.split(" (").next()).unwrap_or(id).to_owned() + "/",
        ..Artifact::default()
    };
    for id in &entry.dependencies {
        if let Some(needed) = manifest.artifacts.get(id).filter(|needed| needed.kind == Kind::Assets) {
            artifact.assets.extend(assets(&required(file, id, "file", needed.properties.file.as_deref())?)?);
        }
    }
    let additional = entry.additional_metadata_file.as_ref().map(|name| file.with_file_name("").join(name));
    let additional: Metadata = additional.as_deref().map(manifest::read).transpose()?.unwrap_or_default();
    for (path, notes) in entry.metadata.iter().chain(&additional) {
        for logical_id in notes.iter().filter_map(|note| note.logical_id()) {
            artifact.constructs.entry(logical_id.into()).or_default().push(path.trim_start_matches('/').into());
        }
    }
    Ok(artifact)
}

/// The path that a property of the artifact `id` gives.
fn required(manifest: &Path, id: &str, property: &str, name: Option<&Path>) -> Result<PathBuf, Error> {
    let name = name.ok_or_else(|| damaged(manifest, format!("the artifact {id} has no {property}")))?;
    Ok(manifest.with_file_name("").join(name))
}

fn assets(file: &Path) -> Result<HashMap<String, PathBuf>, Error> {
    let mut by_key = HashMap::new();
    for (hash, asset) in manifest::read::<Assets>(file)?.files {
        let Some(local) = asset.source.path.map(|path| file.with_file_name("").join(path)) else { continue };
        let keys = asset.destinations.values().map(|it| last_segment(&it.object_key).to_owned());
        by_key.extend(keys.chain([format!("{hash}.json")]).map(|key| (key, local.clone())));
    }
    Ok(by_key)
}

fn last_segment(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

/// A stack's path is its name, since that is what CloudFormation knows it by. Namesakes add their environments.
fn assign_paths(stacks: &mut [(PathBuf, Artifact)]) -> Result<(), String> {
    let mut counts: HashMap<_, usize> = HashMap::new();
    stacks.iter().for_each(|(_, artifact)| *counts.entry(artifact.name.clone()).or_default() += 1);
    let mut taken = HashSet::new();
    for (_, artifact) in stacks {
        let name = artifact.name.as_deref().unwrap_or_default();
        let place = artifact.environment.as_deref().unwrap_or_default().trim_start_matches("aws://").replace('/', " ");
        let label = if counts[&artifact.name] == 1 { name.to_owned() } else { format!("{name} ({place})") };
        artifact.path = StackPath::root(&label);
        if !taken.insert(label) {
            return Err(format!("two stacks in one environment are named {name}"));
        }
    }
    Ok(())
}
