/** A rendered template, and the references in it. */

export type Json = string | number | boolean | null | undefined | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export type Resource = {
  Type: string;
  Properties?: JsonObject;
  DependsOn?: string | string[];
  Condition?: string;
  DeletionPolicy?: string;
  Metadata?: JsonObject;
};

export type Template = { Resources: Record<string, Resource>; Outputs?: JsonObject };

/** A `Ref`, or with an attribute an `Fn::GetAtt`. Either may stand inside an `Fn::Sub`. */
export type Reference = { logicalId: string; attribute?: string };

/** What takes a reference's place, or `undefined` if it stays. */
export type Redirect = (reference: Reference) => JsonObject | undefined;

export const ref = (logicalId: string): JsonObject => ({ Ref: logicalId });
export const getAtt = (logicalId: string, attribute: string): JsonObject => ({ "Fn::GetAtt": [logicalId, attribute] });

export function isObject(value: Json): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether CloudFormation computes the value. */
export function isIntrinsic(value: Json): boolean {
  return isObject(value) && Object.keys(value).some((key) => key === "Ref" || key.startsWith("Fn::"));
}

export function isConditional(value: Json): boolean {
  return isObject(value) && "Fn::If" in value;
}

export function mapValues(object: JsonObject, map: (value: Json) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));
}

export function withoutUndefined(object: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
}

export function dependsOn(resource: Resource): string[] {
  return [resource.DependsOn ?? []].flat();
}

export function setDependsOn(resource: Resource, logicalIds: string[]): void {
  if (logicalIds.length > 0) resource.DependsOn = [...new Set(logicalIds)];
  else delete resource.DependsOn;
}

/** The resources that a value refers to. */
export function referredTo(template: Template, value: Json): string[] {
  const logicalIds = new Set<string>();
  redirected(value, ({ logicalId }) => void logicalIds.add(logicalId));
  return [...logicalIds].filter((logicalId) => logicalId in template.Resources);
}

/** A copy of the value, with its references redirected. */
export function redirected(value: Json, redirect: Redirect): Json {
  if (Array.isArray(value)) return value.map((item) => redirected(item, redirect));
  if (!isObject(value)) return value;
  const reference = asReference(value);
  if (reference) return redirect(reference) ?? value;
  const inner = mapValues(value, (each) => redirected(each, redirect));
  const [text, variables = {}] = [inner["Fn::Sub"]].flat();
  return typeof text === "string" && isObject(variables) ? (redirectedSub(text, variables, redirect) ?? inner) : inner;
}

function asReference(value: JsonObject): Reference | undefined {
  if (typeof value.Ref === "string") return { logicalId: value.Ref };
  const parts = [value["Fn::GetAtt"]].flat();
  return parts.every((part) => typeof part === "string") ? parseReference(parts.join(".")) : undefined;
}

function parseReference(text: string): Reference {
  const dot = text.indexOf(".");
  return dot < 0 ? { logicalId: text } : { logicalId: text.slice(0, dot), attribute: text.slice(dot + 1) };
}

/** A redirected reference becomes a variable, since what replaces it may be more than a name. */
function redirectedSub(text: string, variables: JsonObject, redirect: Redirect): JsonObject | undefined {
  const added: JsonObject = {};
  const rewritten = text.replace(/\$\{([^!}][^}]*)\}/g, (placeholder, name: string) => {
    const replacement = name in variables ? undefined : redirect(parseReference(name));
    if (!replacement) return placeholder;
    const variable = `${name.replaceAll(".", "")}Value`;
    added[variable] = replacement;
    return `\${${variable}}`;
  });
  return rewritten === text ? undefined : { "Fn::Sub": [rewritten, { ...variables, ...added }] };
}
