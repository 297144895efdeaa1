import { ref, type Ref } from 'vue';
import { messageOf } from '#contract/errors.ts';

export interface Task {
  pending: Ref<boolean>;
  problem: Ref<string | null>;
  /** Never rejects: a failure lands in `problem`. */
  perform: (work: () => unknown) => Promise<void>;
}

export function useTask(): Task {
  const pending = ref(false);
  const problem = ref<string | null>(null);

  async function perform(work: () => unknown): Promise<void> {
    pending.value = true;
    problem.value = null;
    try {
      await work();
    } catch (error) {
      problem.value = messageOf(error);
    } finally {
      pending.value = false;
    }
  }

  return { pending, problem, perform };
}
