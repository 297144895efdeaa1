import { unattendedSuite } from './unattended.ts';

unattendedSuite('gitea');
