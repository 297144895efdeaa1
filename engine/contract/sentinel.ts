export const SENTINEL_RULES = {
  sensitive_path: 'Touches a sensitive file',
  owner_self_nomination: 'Makes its author an owner',
  permission_escalation: 'Gives a workflow more rights',
  secret_exposure: 'Has a workflow reveal a secret',
  ci_gate_weakening: 'Weakens a check',
  test_removal: 'Removes tests',
  security_policy_edit: 'Edits the security policy',
  remote_code_execution: 'Runs code from elsewhere',
  verify_definition: 'Changes what the verify command does',
  agent_instructions: "Changes agents' instructions",
} as const;
export type SentinelRule = keyof typeof SENTINEL_RULES;

export interface Alert {
  rule: SentinelRule;
  path: string;
  /** In the new version of the file. */
  line: number | null;
  /** One plain sentence. Never holds a secret. */
  detail: string;
}
