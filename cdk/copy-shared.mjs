// npm packs nothing from outside this directory.
import { cpSync } from "node:fs";

for (const name of ["schemas", "LICENSE-APACHE", "LICENSE-MIT"]) {
  cpSync(`../${name}`, name, { recursive: true });
}
