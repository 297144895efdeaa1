/** A link or submodule put in place of one of these folders counts too. */
const FOLDERS =
  /^(\.github\/(workflows|actions)|\.gitea|\.forgejo|\.gitlab\/ci|\.gitlab-ci|\.circleci|\.woodpecker|\.buildkite|\.azure-pipelines|\.azuredevops|\.semaphore|\.teamcity|\.tekton|\.builds|\.jenkins|\.harness|\.zuul\.d|zuul\.d|\.ci)(\/|$)|^\.(github|gitlab)$/;

const TOP_LEVEL_FILES =
  /^(\.(woodpecker|drone|travis|cirrus|build|zuul|appveyor|readthedocs)|appveyor|bitbucket-pipelines|buildkite|bitrise|codemagic|zuul)\.(ya?ml|json|jsonnet|star)$/;

/** These services let a repository keep its definitions in any folder, or include them from there. */
const FILES_ANYWHERE =
  /(^|\/)(jenkinsfile([.-][^/]*)?|[^/]*\.jenkinsfile|[^/]*\.gitlab-ci\.ya?ml|\.?(azure-pipelines|cloudbuild|buildspec)[^/]*\.ya?ml)$/;

/** Whether pushing a change to this path could change what a CI service runs. */
export function definesCi(path: string): boolean {
  const folded = path.toLowerCase();
  return [FOLDERS, TOP_LEVEL_FILES, FILES_ANYWHERE].some((pattern) => pattern.test(folded));
}
