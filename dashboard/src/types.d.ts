// Names for the schemas of openapi.yaml, from which "#openapi" is generated.

type Schemas = import("#openapi").components["schemas"];

type Answer = Schemas["Answer"];
type Edge = Schemas["ConfirmedEdge"];
type Hypergraph = Schemas["Findings"];
type Query = Schemas["QueryRecord"];
type Round = Schemas["RoundDetail"];
type Session = Schemas["SessionDetail"];

type Children = import("preact").ComponentChildren;
type Point = [x: number, y: number];
