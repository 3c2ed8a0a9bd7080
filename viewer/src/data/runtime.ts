// What redoes work for the page: the CPU, or a runtime once the user has allowed it for a file.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { useCapture } from "./capture";

export interface RuntimeStatus {
  runtime: string;
  /** Whether the CPU redoes work for the other files. */
  cpu: boolean;
  /** The files that it may run. */
  allowed: number[];
  busy: { what: string; done: number; total: number } | null;
}

export interface Session extends RuntimeStatus {
  /** Asks the server again for its files and its runtime. */
  refresh: () => Promise<void>;
}

/** What was redone for an answer, and how that compared with the live run. */
export interface Provenance {
  runtime: string;
  adapter: string;
  first_event: number;
  last_event: number;
  checkpoint: number | null;
  agrees: boolean | null;
  exact: boolean | null;
  error: number | null;
  doubts: string[];
}

export interface Sourced {
  source: "live" | "cpu" | "replay" | "unknown";
  replay: Provenance | null;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("the server has not answered yet");
  return session;
}

export function useIsAllowed(): boolean {
  const { file } = useCapture();
  return useSession().allowed.includes(file);
}

/** The setting `redo` of a request. It changes with the runtime, so that answers are asked for anew. */
export function useRedo(): number | undefined {
  const { cpu } = useSession();
  return useIsAllowed() ? 2 : cpu ? 1 : undefined;
}
