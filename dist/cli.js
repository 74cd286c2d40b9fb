#!/usr/bin/env node
import { cli } from "./chunk.js";

await cli();
