import * as z from "zod";
import { either } from "../core/phrases.js";
import {
  defaultSettings,
  type Host,
  SETTING_NAMES,
  type SettingName,
  settingsSchema,
  teamSettings,
} from "../core/settings.js";

export interface Described {
  name: SettingName;
  /** Its description, and its choices if it has any. */
  help: string;
  inFile: boolean;
  /** Its JSON Schema, which has its type, bounds, choices and default. */
  schema: z.core.JSONSchema.JSONSchema;
}

/** The settings as data, for flags, `--help`, `init` and the files that are generated from the schema. */
export function describeSettings(host: Host): Described[] {
  const defaults = defaultSettings(host);
  const { properties = {} } = z.toJSONSchema(settingsSchema, { target: "draft-7" });
  return SETTING_NAMES.map((name) => {
    const schema = { ...(properties[name] as Described["schema"]), default: defaults[name] };
    const choices = schema.enum ? ` One of ${either(schema.enum.map(String))}.` : "";
    return { name, help: `${schema.description}${choices}`, inFile: name in teamSettings, schema };
  });
}

/** A value as it would be typed after a flag. Empty when it is unset. */
export function spell(value: unknown): string {
  if (Array.isArray(value)) return value.join(",");
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return Object.keys(value).length === 0 ? "" : JSON.stringify(value);
}
