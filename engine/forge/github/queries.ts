/** What REST does not list, or gives for one pull request at a time. */
export function pullStatesQuery(numbers: number[]): string {
  return `query ($owner: String!, $name: String!) {
    repository(owner: $owner, name: $name) {
      ${numbers.map((number) => `pull${number}: pullRequest(number: ${number}) { ...state }`).join('\n')}
    }
  }
  fragment state on PullRequest { headRefOid mergeable mergeStateStatus reviewDecision isInMergeQueue }`;
}

export const ENQUEUE = `mutation ($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { mergeQueueEntry { id } }
}`;
