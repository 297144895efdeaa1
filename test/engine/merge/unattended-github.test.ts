import { unattendedSuite } from './unattended.ts';

unattendedSuite('github');
