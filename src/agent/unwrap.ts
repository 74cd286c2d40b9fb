/** As much of a JSON Schema as says what shape a value has. */
interface Shape {
  type?: unknown;
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
}

/**
 * Undoes the ways in which models wrap a value: as JSON in a string, under one needless key, as a lone item for a
 * list, or as a bare list for its object. Nothing is completed or dropped, so what was cut off stays as it came, and
 * fails its schema.
 */
export function unwrapped(given: unknown, shape: Shape, name: string): unknown {
  if (shape.type === undefined || shape.type === "string") return given;
  const value = parsed(given);
  if (shape.type === "array") return listOf(value, shape, name);
  return shape.type === "object" ? objectOf(value, shape, name) : value;
}

function listOf(value: unknown, shape: Shape, name: string): unknown {
  const { items = {} } = shape;
  if (Array.isArray(value)) return value.map((item) => unwrapped(item, items, name));
  if (typeof value === "string") return items.type === "string" && /^\s*[^\s[{`]/.test(value) ? [value] : value;
  if (!isRecord(value)) return value;
  const [key, inner] = soleEntry(value, items, name) ?? [];
  // An empty list under some other name, such as `errors`, doesn't say that this list is empty.
  if (Array.isArray(inner) && (inner.length > 0 || key === name)) return listOf(inner, shape, name);
  return items.type === "object" ? [objectOf(value, items, name)] : value;
}

function objectOf(value: unknown, shape: Shape, name: string): unknown {
  const { properties = {}, required: [needed, other] = [] } = shape;
  // An empty list doesn't say what it is a list of.
  if (Array.isArray(value) && value.length > 0 && needed && !other) return objectOf({ [needed]: value }, shape, name);
  if (!isRecord(value)) return value;
  const [, inner] = soleEntry(value, shape, name) ?? [];
  if (isRecord(inner)) return objectOf(inner, shape, name);
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, unwrapped(field, properties[key] ?? {}, key)]),
  );
}

/** An object's only entry, if the schema doesn't know its key. One that repeats `name`, as a whole call does, says nothing. */
function soleEntry(
  value: Record<string, unknown>,
  { properties = {} }: Shape,
  name: string,
): [string, unknown] | undefined {
  const [key, other] = Object.keys(value).filter((each) => each in properties || value[each] !== name);
  return key === undefined || other !== undefined || key in properties ? undefined : [key, parsed(value[key])];
}

/** The value that a string holds as whole JSON, with or without a code fence. Anything else stays as it is. */
function parsed(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return parsed(JSON.parse(value.trim().replace(/^```(?:json\w*\b)?(.*)```$/is, "$1")));
  } catch {
    return value;
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
