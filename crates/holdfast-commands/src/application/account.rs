//! An application beside what an account has of it.

mod s3;
mod stored;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use aws_types::region::Region;
use holdfast_aws::{Aws, stacks};
use holdfast_template::{Inputs, Template};

use self::stored::StoredValues;
use super::deployed::Deployed;
use super::{Application, Reason, Sources, Stack, StackPath, lost_text, read_template};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no stack named {0}\nCheck --profile and --region. For a new stack, use `holdfast check`.")]
    NoSuchStack(String),
    #[error("the application has no stack named {0}\nIt has {1}.")]
    NotInApplication(String, String),
    #[error("a template does not name its stack\nPass --stack NAME; --deployed is for what `cdk synth` wrote.")]
    Unnamed,
    #[error(
        "the stack {stack} belongs in the account {wanted}, and these credentials are for {actual}\n\
         Plan each account's stacks with --stack and --profile."
    )]
    OtherAccount { stack: String, wanted: String, actual: String },
    #[error("cannot identify the AWS account")]
    Identity(#[source] Box<dyn std::error::Error + Send + Sync>),
    #[error("cannot read the stack {name}")]
    Stack { name: String, source: holdfast_aws::Error },
    #[error(transparent)]
    Aws(#[from] holdfast_aws::Error),
    #[error(transparent)]
    Application(#[from] super::Error),
}

/// The application to deploy, with the parameters that its stacks keep, and the stacks as they are deployed.
#[derive(Debug)]
pub struct Comparison {
    pub new: Application,
    /// By the path of each top-level stack that is compared, what is deployed under it. `None` if nothing is yet.
    pub(crate) old: HashMap<StackPath, Option<Application>>,
    /// Every compared stack of either side.
    pub(crate) live: HashMap<StackPath, Live>,
}

/// What the account has of one stack.
#[derive(Debug)]
pub(crate) struct Live {
    pub aws: Arc<Aws>,
    pub deployed: Deployed,
    pub stored: StoredValues,
}

/// A top-level stack to compare.
struct Root {
    path: StackPath,
    aws: Arc<Aws>,
    deployed: Deployed,
}

/// An application as its files alone give it.
#[derive(Debug)]
pub struct Draft<'a> {
    path: &'a Path,
    inputs: Inputs,
    sources: Sources,
    application: Application,
}

impl<'a> Draft<'a> {
    pub fn read(path: &'a Path, given: &BTreeMap<String, String>) -> Result<Self, super::Error> {
        let (inputs, mut sources) = (Inputs::new(given.clone()), Sources::default());
        if !super::is_assembly(path) {
            // The file is read only once, since it may be a pipe.
            sources.stacks.insert(StackPath::default(), Ok(read_template(path)?));
        }
        Ok(Self { application: Application::read(path, &inputs, &sources)?, path, inputs, sources })
    }
}

impl Comparison {
    /// Fetches the stack called `name`, or else each stack that the application names.
    /// A parameter keeps its deployed value unless the draft was given one.
    pub async fn load(aws: &Aws, draft: Draft<'_>, name: Option<&str>) -> Result<Self, Error> {
        let (Draft { path, inputs, mut sources, application }, mut roots) = (draft, Vec::new());
        for stack in selected(&application, name)? {
            let root = Root::load(aws, stack, name).await?;
            let kept = root.deployed.inputs_for(&stack.template, &stack.inputs.parameters);
            sources.inputs.insert(root.path.clone(), kept);
            roots.push(root);
        }
        Self::of(aws, roots, None, sources, |sources| Application::read(path, &inputs, sources)).await
    }

    /// The same for one stack whose template, `old`, the caller has fetched.
    pub(crate) async fn of_templates(
        aws: &Aws,
        deployed: &Deployed,
        old: &Template,
        (new, inputs): (&Template, &Inputs),
    ) -> Result<Self, Error> {
        let root = Root { path: StackPath::default(), aws: Aws::new(aws.config()).into(), deployed: deployed.clone() };
        let read = |sources: &Sources| Application::of_template(StackPath::default(), new.clone(), inputs, sources);
        Self::of(aws, vec![root], Some(old), Sources::default(), read).await
    }

    async fn of(
        aws: &Aws,
        roots: Vec<Root>,
        old: Option<&Template>,
        mut sources: Sources,
        read: impl Fn(&Sources) -> Result<Application, super::Error>,
    ) -> Result<Self, Error> {
        let mut new = read(&sources)?;
        // A template from S3 may name further ones.
        while let urls @ [_, ..] = &remote_stacks(&new, &sources)[..] {
            for url in urls {
                sources.urls.insert(url.clone(), s3::template(aws, url).await);
            }
            new = read(&sources)?;
        }
        let mut comparison = Self { new, old: HashMap::new(), live: HashMap::new() };
        for root in roots {
            comparison.add(root, old).await?;
        }
        Ok(comparison)
    }

    /// Fetches a top-level stack and those nested in it.
    async fn add(&mut self, Root { path: top, aws, deployed }: Root, template: Option<&Template>) -> Result<(), Error> {
        let (mut sources, mut pending) = (Sources::default(), vec![(top.clone(), deployed)]);
        while let Some((path, deployed)) = pending.pop() {
            let new = self.new.stack(&path);
            if deployed.exists() {
                let old = match template.filter(|_| path == top) {
                    Some(template) => template.clone(),
                    None => deployed_template(&aws, &deployed, new).await?,
                };
                let old = new.map_or_else(|| old.clone(), |new| lost_text::restore(&old, &new.unexpanded));
                sources.stacks.insert(path.clone(), Ok(old));
                let update = new.map(|new| new.inputs.clone()).unwrap_or_default();
                sources.inputs.insert(path.clone(), deployed.inputs_before(&update));
            }
            let mut children: BTreeMap<_, _> = deployed.children(&aws).await?.into_iter().collect();
            for resource in new.iter().flat_map(|new| new.template.resources()) {
                if self.new.stack(&path.child(resource.logical_id())).is_some() {
                    let id = resource.logical_id();
                    children.entry(id.into()).or_insert_with(|| deployed.future_child(id));
                }
            }
            pending.extend(children.into_iter().map(|(logical_id, child)| (path.child(&logical_id), child)));
            let stored = match new {
                Some(new) => StoredValues::read(&aws, new, &deployed).await,
                None => StoredValues::as_deployed(&deployed),
            };
            self.live.insert(path, Live { aws: Arc::clone(&aws), deployed, stored });
        }
        let template = sources.stacks.remove(&top).and_then(Result::ok);
        let old = template.map(|it| Application::of_template(top.clone(), it, &Inputs::default(), &sources));
        self.old.insert(top, old.transpose()?);
        Ok(())
    }

    /// The top-level stacks that are compared.
    pub fn roots(&self) -> impl Iterator<Item = &Stack> {
        self.new.roots().filter(|root| self.old.contains_key(&root.path))
    }
}

impl Root {
    /// Looks in the region that the assembly gives. A stack that was asked for by name must exist.
    async fn load(aws: &Aws, stack: &Stack, asked: Option<&str>) -> Result<Self, Error> {
        let name = stack.name.as_deref().or(asked).ok_or(Error::Unnamed)?;
        let place = |key: &str| stack.inputs.pseudo_parameters.get(key).cloned();
        let region = place("AWS::Region").map(Region::new).or_else(|| aws.config().region().cloned());
        let aws = Aws::new(&aws.config().to_builder().region(region).build());
        if let Some(wanted) = place("AWS::AccountId") {
            let identity = holdfast_aws::client!(aws_sdk_sts, aws.config()).get_caller_identity().send().await;
            let actual = identity.map_err(|error| Error::Identity(error.into()))?.account.unwrap_or_default();
            if actual != wanted {
                return Err(Error::OtherAccount { stack: name.into(), wanted, actual });
            }
        }
        let failed = |source| Error::Stack { name: name.into(), source };
        let deployed = match Deployed::load(&aws, name).await.map_err(failed)? {
            Some(deployed) => deployed,
            None if asked.is_some() => return Err(Error::NoSuchStack(name.into())),
            None => Deployed::future(&aws, name).await.map_err(failed)?,
        };
        Ok(Self { path: stack.path.clone(), aws: aws.into(), deployed })
    }
}

fn selected<'a>(application: &'a Application, name: Option<&str>) -> Result<Vec<&'a Stack>, Error> {
    let is_meant = |root: &&Stack| root.name.as_deref().zip(name).is_none_or(|(own, asked)| own == asked);
    let roots: Vec<_> = application.roots().filter(is_meant).collect();
    if roots.is_empty() {
        let names: Vec<_> = application.roots().filter_map(|root| root.name.as_deref()).collect();
        return Err(Error::NotInApplication(name.unwrap_or_default().into(), names.join(", ")));
    }
    Ok(roots)
}

/// The URLs of the nested stacks that have not been fetched yet.
fn remote_stacks(application: &Application, sources: &Sources) -> Vec<String> {
    let nested = application.unread().filter(|(stack, it)| stack.template.resource(&it.part.name).is_some());
    let urls = nested.filter_map(|(_, unread)| match &unread.reason {
        Reason::Remote(url) if !sources.urls.contains_key(url) => Some(url.clone()),
        _ => None,
    });
    urls.collect()
}

/// The template as it was submitted. Packaging moves local includes to S3, so where the new template has read its
/// includes, only the processed template is comparable.
async fn deployed_template(aws: &Aws, deployed: &Deployed, new: Option<&Stack>) -> Result<Template, Error> {
    let id = &deployed.stack.id;
    let failed = |source| super::Error::Template { name: format!("the template of the stack {}", id.name()), source };
    let original = stacks::parse_returned(&stacks::original_template_text(aws, id).await?).map_err(failed)?;
    if original.includes().is_empty() || new.is_some_and(|new| !new.template.includes().is_empty()) {
        return Ok(original);
    }
    Ok(stacks::parse_returned(&stacks::template_text(aws, id).await?).map_err(failed)?)
}
