export * from "./holdfast";
export * from "./options";
